export { Handles, HandlesBatch, type HandlesOptions } from './decorators.js';
export { KeelqWorker } from './lifecycle.js';
export { KeelqModule } from './module.js';
export type { KeelqAsyncOptions, KeelqFeatureOptions, KeelqOptions } from './options.js';
export { InjectBus, KEELQ_BUS } from './tokens.js';
