// What a command has done so far: its steps, its attempts and its log.
import type { ComponentChildren, JSX } from 'preact';
import type { CommandReply, ShownStep } from '../../../src/http/wire.js';
import { capital, clock, duration, exact, moment, visible, whole } from '../format.js';
import { useMonitor } from '../monitor.js';
import { commandHref } from '../route.js';
import { When } from './controls.js';
import { Value } from './value.js';

const TONES: Record<string, string> = {
  succeeded: 'good',
  waiting: 'info',
  pending: 'info',
  retrying: 'warn',
  failed: 'bad',
};

export function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function History({ command: { steps, runs, logs } }: { command: CommandReply }): JSX.Element {
  return (
    <>
      {steps.length > 0 && (
        <Section title="Steps">
          <ol class="timeline">
            {steps.map((step) => (
              <Step key={step.name} step={step} />
            ))}
          </ol>
        </Section>
      )}
      {logs.length > 0 && (
        <Section title="Log">
          <div class="code log">
            {logs.map(({ at, attempt, message }, index) => (
              <div key={index} class="leaf">
                <time title={`${moment(at)}, attempt ${attempt}`}>{clock(at)}</time>{' '}
                <span class="value-key">{visible(message)}</span>
              </div>
            ))}
          </div>
        </Section>
      )}
      {runs.length > 0 && (
        <Section title="Attempts">
          <ol class="timeline">
            {runs.map(({ attempt, startedAt, durationMs, worker, error }) => (
              <li key={`${attempt}/${startedAt}`} class={error ? 'bad' : 'good'}>
                <span class="strong">Attempt {attempt}</span>{' '}
                <span class="faint">
                  <When at={startedAt} /> · {duration(durationMs)} · on <span class="mono">{visible(worker)}</span>
                </span>
                {error && <div class="muted">{visible(`${error.name}: ${error.message}`)}</div>}
              </li>
            ))}
          </ol>
        </Section>
      )}
    </>
  );
}

function Step({ step }: { step: ShownStep }): JSX.Element {
  const { route } = useMonitor();
  const { name, kind, state, startedAt, endedAt, until, topic, error, value, children, someChildren } = step;
  const isWaiting = state === 'waiting';
  return (
    <li class={TONES[state]}>
      <span class="strong">{exact(name)}</span> <span class={`pill ${TONES[state]}`}>{capital(state)}</span>{' '}
      <span class="faint">
        {kind} · <When at={startedAt} />
        {endedAt !== undefined && ` · took ${duration(endedAt - startedAt)}`}
        {isWaiting && topic !== undefined && ` · awaits “${visible(topic)}”`}
        {isWaiting && until !== undefined && (
          <>
            {' '}
            · {kind === 'sleep' ? 'wakes' : 'times out'} <When at={until} />
          </>
        )}
      </span>
      {error && <div class="muted">{visible(`${error.name}: ${error.message}`)}</div>}
      {children && (
        <div class="muted">
          {whole(children.ended)} of {whole(children.total ?? children.spawned)} children have ended
          {children.failed > 0 && `, and ${whole(children.failed)} did not succeed`}
        </div>
      )}
      <div class="tags">
        {someChildren.map((child) => (
          <a
            key={`${child.queue}/${child.id}`}
            class={`pill ${TONES[child.state] ?? 'calm'}`}
            href={commandHref(route, child)}
            title={`${capital(child.state)}, in ${child.queue}`}
          >
            <span class="clip">{exact(child.id)}</span>
          </a>
        ))}
      </div>
      {value && (
        <div class="code">
          <Value value={value} depth={2} />
        </div>
      )}
    </li>
  );
}
