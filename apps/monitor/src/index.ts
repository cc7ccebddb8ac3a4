export { defineConfig, type KeelqConfig } from './config/config.js';
export {
  type Authorize,
  createDashboard,
  type DashboardHandler,
  type DashboardOptions,
  type Redact,
  type RedactContext,
} from './http/dashboard.js';
export { type NodeHandler, toNodeHandler } from './http/node-handler.js';
