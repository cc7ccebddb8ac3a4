export {
  createFromRecipe,
  createResilientClient,
  createResilientCluster,
  createResilientSentinel,
} from './api/with-modules.js';
export * from './bare.js';
