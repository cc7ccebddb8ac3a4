// Every change that the page makes goes through here: one at a time, after a question where one is due, and with a
// toast for its outcome.
import { CircleAlert, CircleCheck } from 'lucide-preact';
import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { Outcome } from '../actions.js';
import { refresh } from '../poll.js';
import type { Route } from '../route.js';

const TOAST_MS = { good: 4000, bad: 10_000 };

/** A dialog calls `end` when it is done, with what to tell the operator, if anything. */
type Dialog = (end: (outcome?: Outcome) => void) => JSX.Element;

interface Operator {
  /** Makes a change at once, unless the same one is under way. */
  run(key: unknown, change: () => Promise<Outcome | string>): void;
  ask(dialog: Dialog): void;
  notify(outcome: Outcome): void;
}

const OperatorContext = createContext<Operator | undefined>(undefined);

export function useOperations(): Operator {
  return useContext(OperatorContext) as Operator;
}

/** Text stands for success. */
export function toOutcome(change: Promise<Outcome | string>): Promise<Outcome> {
  return change
    .then(
      (outcome): Outcome => (typeof outcome === 'string' ? { tone: 'good', text: outcome } : outcome),
      (error: Error): Outcome => ({ tone: 'bad', text: error.message }),
    )
    .finally(refresh);
}

export function Operations({ route, children }: { route: Route; children: ComponentChildren }): JSX.Element {
  const [asked, setAsked] = useState<{ dialog: Dialog }>();
  const [toast, setToast] = useState<Outcome>();
  const [operator] = useState((): Operator => {
    const underWay = new Set<string>();
    return {
      notify: setToast,
      ask: (dialog) => setAsked({ dialog }),
      run(key, change) {
        const id = JSON.stringify(key);
        if (underWay.has(id)) return;
        underWay.add(id);
        void toOutcome(change())
          .then(setToast)
          .finally(() => underWay.delete(id));
      },
    };
  });
  // A question is about the page that it was asked on.
  useEffect(() => setAsked(undefined), [JSON.stringify(route)]);
  const end = (outcome?: Outcome): void => {
    setAsked((present) => (present === asked ? undefined : present));
    if (outcome) setToast(outcome);
  };
  return (
    <OperatorContext.Provider value={operator}>
      {children}
      {asked?.dialog(end)}
      <Toaster toast={toast} />
    </OperatorContext.Provider>
  );
}

/** A popover, so that it shows above an open drawer. */
function Toaster({ toast }: { toast: Outcome | undefined }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = box.current as HTMLDivElement;
    element.hidePopover();
    if (!toast) return;
    element.showPopover();
    const timer = setTimeout(() => element.hidePopover(), TOAST_MS[toast.tone]);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div role="status">
      <div ref={box} popover="manual" class={`toast ${toast?.tone}`}>
        {toast?.tone === 'good' ? <CircleCheck size={17} /> : <CircleAlert size={17} />}
        {toast?.text}
      </div>
    </div>
  );
}
