// Decides what is stored of a payload that has a schema.
//
// The worker runs the schema on what was stored, so storing the schema's output would transform the data twice. But
// storing the whole input would keep fields that the schema drops, such as the password hash of a user's row. So the
// input is stored without those fields. A Standard Schema does not say which they are, and they are found by trial:
//
// 1. If the output has every field of the input, there is nothing to find. This is the usual case, and runs nothing.
// 2. Cut the input to the shape of the output. If the schema makes the same output of that, it is the answer.
// 3. Otherwise the schema renames or computes. Run it on a watched copy, and keep the fields that it read.
// 4. It may have read a field only to discard it, so try without the values that its output does not show.
//
// A smaller payload is taken only after the schema has accepted it.
import type { StandardSchemaV1 } from '@standard-schema/spec';
import {
  hasEveryField,
  instancesInPlace,
  isInstance,
  sameData,
  trimTo,
  valuesIn,
  withoutFields,
} from '../codec/fields.js';
import type { PayloadCodec } from '../codec/payload.js';
import { ReadWatch } from '../codec/read-watch.js';
import type { CommandPolicy } from './definition.js';
import { isPromise, outputOf } from './validation.js';

type Verdict = StandardSchemaV1.Result<unknown>;

/** Yields payloads to try and gets the schema's verdict on each, so that one search serves both kinds of schema. */
type Search<Found = unknown> = Generator<unknown, Found, Verdict>;

/** The most runs of the schema in step 4. Halving finds the needless ones among 32 fields within that many. */
const MAX_TRIALS = 64;
const REFUSED: Verdict = { issues: [] };

/** Validates a payload and encodes what is to be stored. Returns a promise only when the schema is asynchronous. */
export function payloadToStore(
  { name, schema }: CommandPolicy,
  input: unknown,
  codec: PayloadCodec,
): string | Promise<string> {
  if (schema === undefined) return codec.encode(input, name);
  const encode = (verdict: Verdict): string | Promise<string> => {
    const output = outputOf(name, verdict);
    if (hasEveryField(input, output)) return codec.encode(input, name);
    return runSearch(schema, findNeeded(input, output, codec), (needed) => codec.encode(needed, name));
  };
  const verdict = schema['~standard'].validate(input);
  return isPromise(verdict) ? verdict.then(encode) : encode(verdict);
}

function* findNeeded(input: unknown, output: unknown, codec: PayloadCodec): Search {
  if (gives(yield trimTo(input, output), output)) return trimTo(input, output);
  const read = yield* findRead(input, codec);
  if (gives(yield read, output)) return yield* dropUnused(read, output);
  // The output has changed. If the whole input still gives the first one, the schema depends on a field that it did not
  // read, as when it counts keys. If not, no two runs agree, as with a random default, and the change means nothing.
  return gives(yield input, output) ? yield* dropUnused(input, output) : read;
}

function* findRead(input: unknown, codec: PayloadCodec): Search {
  const watch = new ReadWatch(input, codec);
  const verdict = yield watch.copy;
  if (verdict.issues) return input;
  // The output may hold parts of the watched copy. The handler can read all of those, and listing them does so too.
  const { values, opaque } = valuesIn(verdict.value);
  // What cannot be looked into may hold any part of the input, unless it stands for one value, as a parsed id does.
  const harmless = instancesInPlace(input, verdict.value);
  if (opaque.some((value) => !harmless.has(value))) return input;
  // An instance may keep an object in a private field, which no walk of the output finds.
  const keepUnopened = [...values].some(isInstance);
  return (yield watch.whatWasRead(keepUnopened)).issues ? input : watch.whatWasRead(keepUnopened);
}

function* dropUnused(payload: unknown, output: unknown): Search {
  const shown = valuesIn(output).values;
  const suspects = new Set<string>();
  withoutFields(payload, (path, value) => {
    if (!shown.has(value)) suspects.add(path);
    return false;
  });
  const without = (paths: ReadonlySet<string>): unknown =>
    withoutFields(payload, (path, value) => paths.has(path) && !shown.has(value));
  let unused = new Set<string>();
  const groups = suspects.size > 0 ? [[...suspects]] : [];
  for (let trial = 0; trial < MAX_TRIALS && groups.length > 0; trial++) {
    const group = groups.shift() as string[];
    const attempt = new Set([...unused, ...group]);
    if (gives(yield without(attempt), output)) unused = attempt;
    else if (group.length > 1) groups.push(group.slice(0, group.length / 2), group.slice(group.length / 2));
  }
  return without(unused);
}

function gives(verdict: Verdict, output: unknown): boolean {
  return !verdict.issues && sameData(verdict.value, output);
}

function runSearch(
  schema: StandardSchemaV1,
  search: Search,
  finish: (found: unknown) => string,
  previous?: Verdict,
): string | Promise<string> {
  const step = search.next(previous as Verdict);
  if (step.done) return finish(step.value);
  const resume = (verdict: Verdict): string | Promise<string> => runSearch(schema, search, finish, verdict);
  const verdict = tryOn(schema, step.value);
  return isPromise(verdict) ? verdict.then(resume, () => resume(REFUSED)) : resume(verdict);
}

/** A transform may throw on a payload that lacks a field, which only means that the field is needed. */
function tryOn(schema: StandardSchemaV1, payload: unknown): Verdict | Promise<Verdict> {
  try {
    return schema['~standard'].validate(payload);
  } catch {
    return REFUSED;
  }
}
