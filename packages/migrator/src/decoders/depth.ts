import { LIMITS } from '@keelq/core/storage';

/** Stops a decoder before a value that no payload could hold overflows the stack. */
export function checkDepth(depth: number): void {
  if (depth > LIMITS.payloadDepth) throw tooDeep();
}

export function tooDeep(): Error {
  return new Error(`It is nested more than ${LIMITS.payloadDepth} levels deep`);
}
