import type { JSX } from 'preact';
import type { DatabaseReport } from '../../../src/http/wire.js';
import { capital, duration, visible, whole } from '../format.js';
import { Card } from './controls.js';
import { Table } from './table.js';

export function Databases({ databases }: { databases: readonly DatabaseReport[] }): JSX.Element {
  return (
    <Card title="Waiting in a database" aside={<span class="faint">Not yet in a queue</span>}>
      <Table kind="databases" columns={['Database', '>Oldest', '>Commands', '>Unreadable']}>
        {databases.map(({ database, error, count = 0, oldestMs, setAside = 0 }) => (
          <tr key={database}>
            <td class="lead strong">{capital(database)}</td>
            {error === undefined ? (
              <>
                <td class="number" data-label="Oldest">
                  {oldestMs === undefined ? <span class="faint">–</span> : duration(oldestMs)}
                </td>
                <td class="number" data-label="Commands">
                  {whole(count)}
                </td>
                <td class={setAside > 0 ? 'number bad toned' : 'number faint'} data-label="Unreadable">
                  {whole(setAside)}
                </td>
              </>
            ) : (
              <td class="bad toned wide" colSpan={3}>
                {visible(error)}
              </td>
            )}
          </tr>
        ))}
      </Table>
    </Card>
  );
}
