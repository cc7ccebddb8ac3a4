import { defineCommand, defineSchedule, handle } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';

const DAY = 86_400_000;
const Digest = defineCommand<{ user: string }>('digest');
const digest = handle(Digest, ({ user }, { tickAt = 0 }) => console.log(user, new Date(tickAt).toISOString()));
// The test bus lets days pass at once. Any other bus has the same `schedules`.
const bus = createTestBus({ now: new Date('2027-01-04T12:00Z'), handlers: [digest] });

for (const [user, timeZone] of Object.entries({ ada: 'Europe/London', ken: 'Asia/Tokyo' })) {
  await bus.schedules.upsert(defineSchedule(`digest:${user}`, Digest({ user }), { cron: '0 8 * * *', timeZone }));
}
await bus.advance(DAY);
// => ken 2027-01-04T23:00:00.000Z
// => ada 2027-01-05T08:00:00.000Z
await bus.schedules.pause('digest:ken');
await bus.advance(DAY); // => ada 2027-01-06T08:00:00.000Z
console.log((await bus.schedules.list()).total); // => 2
