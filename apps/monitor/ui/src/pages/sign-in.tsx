import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { type ApiError, savedToken, saveToken } from '../api.js';
import { Button } from '../parts/controls.js';
import { Brand } from '../parts/shell.js';
import { refresh } from '../poll.js';

/** `error` is the latest attempt's, which may have got no answer at all. */
export function SignIn({ refusal, error }: { refusal: ApiError; error: ApiError | undefined }): JSX.Element {
  return (
    <main class="sign-in">
      <div class="card">
        <Brand />
        <h1>{refusal.wantsToken ? 'Enter the token' : 'You are not signed in'}</h1>
        {refusal.wantsToken ? (
          <TokenForm error={error} />
        ) : (
          <Button label="Reload to sign in" kind="primary" onClick={startOver} />
        )}
      </div>
    </main>
  );
}

/** A saved token would take the place of the app's own Authorization header. */
function startOver(): void {
  saveToken(null);
  location.reload();
}

function TokenForm({ error }: { error: ApiError | undefined }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const submit = (event: Event): void => {
    event.preventDefault();
    const typed = input.current?.value ?? '';
    // People paste the whole link as often as the token.
    saveToken(new URLSearchParams(typed.split('#')[1]).get('token') ?? typed);
    refresh();
  };
  return (
    <form onSubmit={submit}>
      <p class="muted">
        It is in the link that <code>keelq</code> printed when it started, or in <code>KEELQ_TOKEN</code>.
      </p>
      <input
        ref={input}
        type="password"
        aria-label="Token"
        placeholder="Token or link"
        autocomplete="current-password"
        required
      />
      {error && savedToken() !== null && (
        <p class="bad toned" role="alert">
          {error.wantsToken ? 'That token was refused. A generated one changes at each start.' : error.message}
        </p>
      )}
      <button type="submit" class="button primary">
        Sign in
      </button>
    </form>
  );
}
