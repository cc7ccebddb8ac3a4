// commands.ts
import { defineCommand } from '@keelq/core';
import { z } from 'zod';

export const SendEmail = defineCommand('send-email', {
  schema: z.object({ to: z.email() }),
  keepCompleted: { count: 100 },
});
