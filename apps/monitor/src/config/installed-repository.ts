// Left out of the bundled command line, whose own copy of node-redis would not recognise the errors of a config's `client`.
export { createRedisRepository } from '@keelq/redis-repo';
