import { defineCommand } from '@keelq/core';
import { z } from 'zod';

export const SendEmail = defineCommand('send-email', {
  schema: z.object({ to: z.email(), subject: z.string() }),
  queue: 'mail',
});

export const ChargeCard = defineCommand('charge-card', {
  schema: z.object({ order: z.number().int(), cents: z.number().int().positive(), card: z.string() }),
  maxAttempts: 4,
});

export const BuildReport = defineCommand('build-report', {
  schema: z.object({ pages: z.number().int().positive() }),
});

export const IndexProduct = defineCommand<{ sku: string }>('index-product');

export const ShipOrder = defineCommand<{ order: number; parcels: number }>('ship-order', {
  keepCompleted: { count: 50 },
});

export const PrintLabel = defineCommand<{ order: number; parcel: number }>('print-label').returning<string>();
