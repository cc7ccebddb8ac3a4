/** A config may hold pools and timers of its own, so the process ends itself, once its output is written. */
export async function exit(status: number): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit(status);
}
