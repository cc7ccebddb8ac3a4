import { defineCommand } from '@keelq/core';
import { z } from 'zod';

export const Export = defineCommand('export', {
  schema: z.object({ rows: z.number().int().min(1).max(100_000) }),
  // This is what lets the server give the status and the file after the export has ended.
  keepCompleted: { ageMs: 3_600_000, count: 100 },
  keepFailed: { ageMs: 86_400_000 },
}).returning<{ csv: string }>();
