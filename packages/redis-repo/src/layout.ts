/** For tools that write keelq's keys themselves, such as the migrator. It follows the stored format, not semver. */
export { WriteTokens } from './dispatch/write-tokens.js';
export { decodeRecord, encodeBody, encodeError, unreadableBytes } from './format/record.js';
export type { AssembledScript, LuaConstants } from './lua/assemble.js';
export { Script } from './lua/script.js';
export { Connection } from './transport/connection.js';
export { CONNECTION_OPTIONS, type ConnectionOptions } from './transport/options.js';
export { scanPages } from './transport/scan.js';
export type { ScriptClient } from './transport/script-client.js';
export { toStorageError } from './transport/storage-error.js';
