import { defineCommand, defineSchedule, handle } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';

const HOUR = 3_600_000;
const Mail = defineCommand<string>('mail');
const mail = handle(Mail, (subject) => console.log(new Date(bus.now()).toISOString(), subject));
const schedules = [defineSchedule('report', Mail('report'), { cron: '0 9 * * MON-FRI', timeZone: 'Europe/Berlin' })];
const bus = createTestBus({ handlers: [mail], schedules, now: new Date('2027-01-04T00:00Z') });

await bus.dispatch(Mail('reminder'), { delayMs: HOUR });
await bus.schedules.upsert(defineSchedule('digest:ken', Mail('digest'), { cron: '0 8 * * *', timeZone: 'Asia/Tokyo' }));
await bus.advance(24 * HOUR);
// => 2027-01-04T01:00:00.000Z reminder
// => 2027-01-04T08:00:00.000Z report
// => 2027-01-04T23:00:00.000Z digest
