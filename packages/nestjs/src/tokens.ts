import { Inject } from '@nestjs/common';

/** The bus's injection token, for `app.get` and a factory's `inject`. */
export const KEELQ_BUS = Symbol.for('keelq.nestjs.bus');
export const OPTIONS = Symbol.for('keelq.nestjs.options');
export const RUNTIME = Symbol.for('keelq.nestjs.runtime');
/** Each `forFeature` module has a provider of its own under this token. */
export const FEATURE = Symbol.for('keelq.nestjs.feature');

/** Injects the `CommandBus`. */
export function InjectBus(): PropertyDecorator & ParameterDecorator {
  return Inject(KEELQ_BUS);
}
