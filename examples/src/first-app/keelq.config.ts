// keelq.config.ts
import { handle } from '@keelq/core';
import { defineConfig } from '@keelq/monitor';
import { SendEmail } from './commands.js';

const sendEmail = handle(SendEmail, async ({ to }, { attempt }) => {
  if (attempt === 1) throw new Error('The mail server is busy');
  console.log(`Mailed ${to}`);
});

export default defineConfig({ handlers: [sendEmail] });
