import { mergeConfig } from 'vitest/config';
import base from '../../vitest.base.js';

// Nest reads the older kind of decorator, and the types of a constructor's parameters.
export default mergeConfig(base, { oxc: { decorator: { legacy: true, emitDecoratorMetadata: true } } });
