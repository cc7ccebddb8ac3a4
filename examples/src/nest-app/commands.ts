import { defineCommand, defineSchedule } from '@keelq/core';
import { z } from 'zod';

export const SendWelcome = defineCommand('send-welcome', { schema: z.object({ email: z.email() }) });
export const RecordMail = defineCommand<{ to: string; sentAt: Date }>('record-mail');
export const ReportMail = defineCommand<void>('report-mail');

export const dailyReport = defineSchedule('daily-report', ReportMail(), { cron: '0 8 * * *' });
