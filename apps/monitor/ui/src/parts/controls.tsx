import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { moment, relative } from '../format.js';
import { useMonitor } from '../monitor.js';

interface ButtonProps {
  readonly Icon?: LucideIcon;
  readonly label: string;
  readonly kind?: 'primary' | 'danger';
  readonly disabled?: boolean;
  onClick(): void;
}

/**
 * A click changes what lies under the pointer: the next row moves up, Pause becomes Resume, or a dialog opens. So the
 * second click of a double click does nothing, and neither does a key that is held down.
 */
function once(onClick: () => void): Pick<JSX.IntrinsicElements['button'], 'onClick' | 'onKeyDown'> {
  return {
    onClick: ({ detail }) => detail <= 1 && onClick(),
    onKeyDown: (event) => event.repeat && event.key === 'Enter' && event.preventDefault(),
  };
}

export function Button({ Icon, label, kind, disabled, onClick }: ButtonProps): JSX.Element {
  return (
    <button type="button" class={`button ${kind ?? ''}`} disabled={disabled} {...once(onClick)}>
      {Icon && <Icon size={14} />}
      {label}
    </button>
  );
}

export function IconButton({ Icon, label, kind, disabled, onClick }: ButtonProps & { Icon: LucideIcon }): JSX.Element {
  return (
    <button
      type="button"
      class={`icon-button ${kind ?? ''}`}
      aria-label={label}
      title={label}
      disabled={disabled}
      {...once(onClick)}
    >
      <Icon size={16} />
    </button>
  );
}

/** A button that changes something. A read-only dashboard has none, and none works on old figures. */
export function ChangeButton({
  iconOnly,
  ...button
}: ButtonProps & { Icon: LucideIcon; iconOnly?: boolean }): JSX.Element | null {
  const { readOnly, stale } = useMonitor();
  const Control = iconOnly ? IconButton : Button;
  return readOnly ? null : <Control {...button} disabled={stale} />;
}

export function Card({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function When({ at }: { at: number | undefined }): JSX.Element {
  const { now } = useMonitor();
  // A value that is not a command has no time.
  if (!at || Number.isNaN(new Date(at).getTime())) return <span class="faint">–</span>;
  return (
    <time dateTime={new Date(at).toISOString()} title={moment(at)}>
      {relative(at, now)}
    </time>
  );
}

export function Meter({ value, of, tone = 'good' }: { value: number; of: number; tone?: string }): JSX.Element {
  return (
    <span class={`meter ${tone}`} aria-hidden="true">
      <span style={{ width: `${Math.min(100, (100 * value) / (of || 1))}%` }} />
    </span>
  );
}

interface ModalProps {
  readonly kind: 'drawer' | 'confirm';
  readonly label: string;
  readonly children: ComponentChildren;
  onClose(): void;
}

/** A native dialog, which holds the focus, closes on Escape and gives the focus back. */
export function Modal({ kind, label, children, onClose }: ModalProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current as HTMLDialogElement;
    element.setAttribute('closedby', kind === 'drawer' ? 'any' : 'closerequest');
    element.showModal();
    return () => element.close();
  }, [kind]);
  return (
    <dialog ref={dialog} class={kind} aria-label={label} onCancel={() => onClose()}>
      {children}
    </dialog>
  );
}
