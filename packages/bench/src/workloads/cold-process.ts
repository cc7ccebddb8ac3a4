// Loads one library, dispatches once and ends, as a script or a serverless function does.
import { type Library, loadContender } from '../contenders/index.js';
import { payloadMaker } from './payloads.js';

const [library, url, name] = process.argv.slice(2) as [Library, string, string];
const producer = await (await loadContender({ library })).producer({ url, name }, {});
await producer.add({ payload: payloadMaker()(1) });
await producer.close();
