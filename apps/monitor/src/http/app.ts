import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { type Authorize, refusal } from './access.js';
import { createApi } from './api.js';
import { servePage } from './page.js';
import type { Subject, ViewOptions } from './reads.js';

const SELF = ["'self'"];
const NONE = ["'none'"];

const protect = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    fontSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
  xFrameOptions: 'DENY',
  // It would bind the whole host, which is not the dashboard's to decide.
  strictTransportSecurity: false,
});

interface AppOptions extends ViewOptions {
  readonly authorize: Authorize;
  /** The paths that `authorize` guards. */
  readonly guarded: '*' | '/api/*';
}

/** The page and its API. */
export function createApp(subject: Subject, { authorize, guarded, ...view }: AppOptions): Hono {
  return new Hono()
    .use(protect, async (c, next) => {
      await next();
      if (!c.res.headers.has('Cache-Control')) c.header('Cache-Control', 'no-store');
    })
    .use(guarded, async (c, next) => {
      const verdict = await authorize(c.req.raw);
      if (verdict === true) return next();
      // Copied, since the headers of `Response.redirect()` cannot be added to.
      return verdict instanceof Response ? new Response(verdict.body, verdict) : refusal(401, 'Not authorized');
    })
    .route('/api', createApi(subject, view))
    .get('/', servePage);
}
