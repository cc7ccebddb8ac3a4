// The process of one contender. It runs the workloads that its parent asks for.
import { serve } from '../process/serve.js';
import { type Job, openJob } from '../workloads/index.js';
import type { Session } from '../workloads/workload.js';

export type Request = { readonly open: Job } | { readonly sample: number } | { readonly close: true };

let session: Session | undefined;

serve(async (request: Request) => {
  if ('sample' in request) return session?.sample(request.sample);
  if ('close' in request) return session?.close();
  session = await openJob(request.open);
});
