// app/api/invite/route.ts
import { createCommandBus, defineCommand } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { z } from 'zod';

const Invite = defineCommand('invite', { schema: z.object({ to: z.email() }) });
const bus = createCommandBus({ repository: createRedisRepository({ url: process.env.REDIS_URL }) });

export async function POST(request: Request): Promise<Response> {
  const sent = await bus.tryDispatch(Invite((await request.json()) as { to: string }));
  if (sent.ok) return Response.json({ id: sent.receipt.id }, { status: 202 });
  const invalid = (sent.error as { code?: string }).code === 'KEELQ_INVALID_PAYLOAD';
  return new Response(null, { status: invalid ? 400 : 503 });
}
