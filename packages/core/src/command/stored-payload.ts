// Decides what is stored of a payload that has a schema.
//
// The worker runs the schema on what was stored, so storing the schema's output would transform the data twice. But
// storing the whole input would keep fields that the schema drops, such as the password hash of a user's row. So the
// input is stored without those fields. A Standard Schema does not say which they are, and they are found by trial:
//
// 1. If the output has every field of the input, there is nothing to find. This is the usual case, and runs nothing.
// 2. Cut the input to the shape of the output. If the schema makes the same output of that, it is the answer.
// 3. Otherwise the schema renames or computes. Run it on a watched copy, and keep the fields that it read.
// 4. It may have read a field only to discard it, so try without the values that its output does not show. That needs
//    outputs that can be compared, so a default that changes, such as a random id, is first put into the payload.
//
// A smaller payload is taken only after the schema has accepted it.
import type { StandardSchemaV1 } from '@standard-schema/spec';
import {
  hasEveryField,
  instancesInPlace,
  isInstance,
  isOpaque,
  sameData,
  trimTo,
  valuesIn,
  withChangingDefaults,
  withoutFields,
} from '../codec/fields.js';
import type { PayloadCodec } from '../codec/payload.js';
import { ReadWatch } from '../codec/read-watch.js';
import type { CommandPolicy } from './definition.js';
import { isPromise, outputOf } from './validation.js';

type Verdict = StandardSchemaV1.Result<unknown>;

/** Yields payloads to try and gets the schema's verdict on each, so that one search serves both kinds of schema. */
type Search<Found = unknown> = Generator<unknown, Found, Verdict>;

/**
 * The bounds of step 4, in which halving needs at most two runs of the schema for each field in doubt. A payload of any
 * size gets the runs for 32 such fields, and a small one more, so that one of up to 200 fields is always searched whole.
 */
const MIN_TRIALS = 2 * 32;
const MAX_FIELDS_TRIED = 2 * 200 * 200;
/** One round finds the random defaults, two more the clocks of milliseconds and of seconds, and the last is undisturbed. */
const MAX_ROUNDS = 4;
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
  // If the output has changed and the whole input still gives the first one, the schema depends on a field that it did
  // not read, as when it counts keys. If not, no two runs agree, as with a random default, and the change means nothing.
  const needsAll = !gives(yield read, output) && gives(yield input, output);
  return yield* dropUnusedBesideDefaults(needsAll ? input : read, output);
}

/**
 * Searches with the changing defaults put into the payload. If any field goes they stay there, since a default may have
 * been made from that field. A default that is the time may first change during a search, which is then made again.
 */
function* dropUnusedBesideDefaults(payload: unknown, output: unknown): Search {
  let smallest = payload;
  let steady = payload;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    let verdict = yield steady;
    if (gives(verdict, output)) {
      const smaller = yield* dropUnused(steady, output);
      if (smaller !== steady) smallest = smaller;
      verdict = yield steady;
    }
    if (verdict.issues || gives(verdict, output)) break;
    const next = withChangingDefaults(steady, output, verdict.value);
    if (sameData(next, steady)) break;
    steady = next;
  }
  return smallest;
}

function* findRead(input: unknown, codec: PayloadCodec): Search {
  const watch = new ReadWatch(input, codec);
  const verdict = yield watch.copy;
  if (verdict.issues) return input;
  // The output may hold parts of the watched copy. The handler can read all of those, and listing them does so too.
  const values = valuesIn(verdict.value);
  // What cannot be looked into may hold any part of the input, unless it stands for one value, as a parsed id does.
  const harmless = instancesInPlace(input, verdict.value);
  if ([...valuesIn(verdict.value, harmless)].some((value) => isOpaque(value) && !harmless.has(value))) return input;
  // An instance may keep an object in a private field, which no walk of the output finds.
  const keepUnopened = [...values].some(isInstance);
  return (yield watch.whatWasRead(keepUnopened)).issues ? input : watch.whatWasRead(keepUnopened);
}

/** Returns the very payload if no field can go. */
function* dropUnused(payload: unknown, output: unknown): Search {
  const shown = valuesIn(output);
  const suspects = new Set<string>();
  let fieldCount = 0;
  withoutFields(payload, (path, value) => {
    fieldCount += 1;
    if (!shown.has(value)) suspects.add(path);
    return false;
  });
  const without = (paths: ReadonlySet<string>): unknown =>
    withoutFields(payload, (path, value) => paths.has(path) && !shown.has(value));
  let unused = new Set<string>();
  const groups = suspects.size > 0 ? [[...suspects]] : [];
  const maxTrials = Math.max(MIN_TRIALS, MAX_FIELDS_TRIED / fieldCount);
  for (let trial = 0; trial < maxTrials && groups.length > 0; trial++) {
    const group = groups.shift() as string[];
    const attempt = new Set([...unused, ...group]);
    if (gives(yield without(attempt), output)) unused = attempt;
    else if (group.length > 1) groups.push(group.slice(0, group.length / 2), group.slice(group.length / 2));
  }
  return unused.size > 0 ? without(unused) : payload;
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
