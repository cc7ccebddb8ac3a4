import type { Limits, QueueLimits } from '@keelq/core';
import { Gauge } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { LimitsReport } from '../../../src/http/wire.js';
import type { Outcome } from '../actions.js';
import { post } from '../api.js';
import { refresh } from '../poll.js';
import { describeTarget } from './action-buttons.js';
import { Button, ChangeButton, Modal } from './controls.js';
import { useOperations } from './operations.js';

export function LimitsButton({ report }: { report: LimitsReport }): JSX.Element {
  const { ask } = useOperations();
  const open = (): void => ask((end) => <LimitsDialog report={report} onEnd={end} />);
  return <ChangeButton Icon={Gauge} label="Change limits" iconOnly onClick={open} />;
}

function LimitsDialog({ report, onEnd }: { report: LimitsReport; onEnd(outcome?: Outcome): void }): JSX.Element {
  const { queue, tenant, limits, overridden } = report;
  const [problem, setProblem] = useState<string>();
  const save = async (read: () => QueueLimits | null): Promise<void> => {
    try {
      const chosen = read();
      await post('limits', { queue, tenant, limits: chosen });
      onEnd({ tone: 'good', text: `${chosen ? 'Changed' : 'Reset'} the limits of ${describeTarget(report)}` });
      refresh();
    } catch (error) {
      setProblem((error as Error).message);
    }
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    void save(() => ({ ...readFields(form, 'own'), perTenant: readFields(form, 'each') }));
  };
  return (
    <Modal kind="confirm" label="Limits" onClose={onEnd}>
      <form onSubmit={submit}>
        <h2>Limits of {describeTarget(report)}</h2>
        <p>
          They hold over all workers, in place of the declared ones, until they are reset. An empty field means no
          limit.
        </p>
        <Fields name="own" legend={tenant === undefined ? 'The whole queue' : 'This tenant'} limits={limits} />
        {tenant === undefined && <Fields name="each" legend="Each tenant" limits={limits?.perTenant} />}
        {problem && (
          <p class="bad toned" role="alert">
            {problem}
          </p>
        )}
        <div class="buttons">
          {overridden && <Button label="Reset" onClick={() => save(() => null)} />}
          <Button label="Go back" onClick={() => onEnd()} />
          <button type="submit" class="button primary">
            Save
          </button>
        </div>
      </form>
    </Modal>
  );
}

function Fields({
  name,
  legend,
  limits: { concurrency, rate } = {},
}: {
  name: string;
  legend: string;
  limits?: Limits;
}): JSX.Element {
  return (
    <fieldset class="limit-fields">
      <legend>{legend}</legend>
      <label>
        At once
        <input name={`${name}.concurrency`} type="number" min={1} defaultValue={concurrency} />
      </label>
      <label>
        Starts
        <input name={`${name}.max`} type="number" min={1} defaultValue={rate?.max} />
      </label>
      <label>
        Per seconds
        <input
          name={`${name}.seconds`}
          type="number"
          min={0.001}
          step="any"
          required
          defaultValue={(rate?.perMs ?? 1000) / 1000}
        />
      </label>
    </fieldset>
  );
}

function readFields(form: FormData, name: string): Limits | undefined {
  const [concurrency, max, seconds = 1] = ['concurrency', 'max', 'seconds'].map(
    (field) => Number(form.get(`${name}.${field}`)) || undefined,
  );
  const rate = max === undefined ? undefined : { max, perMs: Math.round(seconds * 1000) };
  return concurrency || rate ? { concurrency, rate } : undefined;
}
