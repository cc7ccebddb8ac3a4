import { Presets, SingleBar } from 'cli-progress';

/** Says how far the work has come, in words and, where the total is known, as a bar. */
type ShowProgress = (text: string, done?: number, total?: number) => void;

/** Shows progress on standard error while `work` runs, if that is a terminal. */
export async function withProgress<Result>(work: (show: ShowProgress) => Promise<Result>): Promise<Result> {
  let bar: SingleBar | undefined;
  const show: ShowProgress = (text, done = 0, total = 0) => {
    if (!bar) {
      // `linewrap` cuts long lines and leaves the terminal's own wrapping on, so Ctrl-C has nothing to restore.
      const options = { barsize: 24, clearOnComplete: true, linewrap: true };
      bar = new SingleBar(
        { ...options, format: total ? '{bar} {percentage}%  {text}' : '{text}' },
        Presets.shades_classic,
      );
      bar.start(total, done, { text });
    }
    bar.setTotal(total);
    bar.update(done, { text });
  };
  try {
    return await work(show);
  } finally {
    bar?.stop();
  }
}
