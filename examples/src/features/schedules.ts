import {
  createCommandBus,
  createMemoryRepository,
  defineCommand,
  defineSchedule,
  handle,
  runPending,
} from '@keelq/core';

const Report = defineCommand('report');
const schedules = [defineSchedule('morning', Report(), { cron: '0 9 * * MON-FRI', timeZone: 'Europe/Berlin' })];
const repository = createMemoryRepository({ now: () => Date.parse('2027-01-04T00:00Z') });
const bus = createCommandBus({ repository, handlers: [handle(Report, (_, { id }) => console.log(id))] });

await runPending(bus, { schedules });
repository.advance(8 * 3_600_000);
await Promise.all([runPending(bus, { schedules }), runPending(bus, { schedules })]);
// => morning@2027-01-04T08:00:00.000Z
