import { createClient } from 'redis';

export interface ServerInfo {
  cpuMicroseconds(): Promise<number>;
  memoryBytes(): Promise<number>;
  /** How many commands others have run, those inside scripts included. */
  commands(): Promise<number>;
  otherConnections(): Promise<number>;
  close(): Promise<void>;
}

export function infoField(info: string, name: string): string | undefined {
  return new RegExp(`^${name}:(.*?)\\r?$`, 'm').exec(info)?.[1];
}

/** Reads a server's own account of what it has used. */
export async function openServerInfo(url: string): Promise<ServerInfo> {
  const client = await createClient({ url }).connect();
  let ownCalls = 0;
  async function read(section: string, ...names: string[]): Promise<number[]> {
    const info = String(await client.info(section));
    ownCalls++;
    return names.map((name) => Number(infoField(info, name)));
  }
  return {
    async cpuMicroseconds() {
      const [system = 0, user = 0] = await read('cpu', 'used_cpu_sys', 'used_cpu_user');
      return 1e6 * (system + user);
    },
    memoryBytes: async () => (await read('memory', 'used_memory'))[0] as number,
    commands: async () => ((await read('stats', 'total_commands_processed'))[0] as number) - ownCalls,
    otherConnections: async () => ((await read('clients', 'connected_clients'))[0] as number) - 1,
    close: () => client.close(),
  };
}
