export { createRedisRepository, type RedisRepository } from './repository.js';
export type { ConnectionOptions, RedisRepositoryOptions, TlsOptions } from './transport/options.js';
export type { ServerDescription } from './transport/servers.js';
