// What a relay needs of a database. It is the other end of `RelayTarget`.

/** A command as a database holds it. */
export interface RelayRow {
  /** The id that the five methods know the row by. */
  readonly id: string;
  /** Tells the row from every other that this database has held or will hold. */
  readonly token: string;
  /** From `serializeCommand`. */
  readonly text: string;
  /** How long it has waited, where the database's clock is a better guide than that of the process that wrote it. */
  readonly waitedMs?: number;
}

export interface RowRequest {
  readonly count: number;
  /** The page ends with the row that takes it past this size. */
  readonly bytes: number;
  /** The tokens of rows to leave out. */
  readonly skip: readonly string[];
}

export interface RowPage {
  readonly rows: readonly RelayRow[];
  /** False only if the queue has no further row. */
  readonly more: boolean;
}

/** What waits in a database, and is not yet in a queue. */
export interface Backlog {
  readonly count: number;
  /** How long the oldest has waited. Undefined when there is none, or its age is unknown. */
  readonly oldestMs: number | undefined;
  /** Rows that could not be read or were marked as failed. They stay in the database, and are not in `count`. */
  readonly setAside: number;
}

export interface RelaySource {
  /** The same in every process, and different for every database. Undefined if the database cannot tell. */
  name(): Promise<string | undefined>;
  /** The queues for which rows wait. */
  queues(): Promise<string[]>;
  /** A queue's oldest rows, in the order in which they must be sent, as they were at one moment. */
  read(queue: string, request: RowRequest): Promise<RowPage>;
  /** Resolves once no crash can bring the rows back. Rows that are gone already are ignored. */
  remove(rows: readonly RelayRow[]): Promise<void>;
  /** Keeps a row for a person to look at, and leaves it out of every later read. */
  setAside(row: RelayRow, error: Error): Promise<void>;
  backlog(): Promise<Backlog>;
}
