import type { Backlog } from '@keelq/core/storage';

/** What waits in one database, or why that is not known. The page shares this type, so it has a file of its own. */
export interface DatabaseReport extends Partial<Backlog> {
  /** `outbox` or `fallback`, and then `fallback 2` and so on. */
  readonly database: string;
  readonly error?: string;
}
