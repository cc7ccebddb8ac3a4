import { chmodSync, statSync } from 'node:fs';
import { StorageError } from '@keelq/core';
import type { Sql } from './file.js';

/** "KELQ" in ASCII. */
const APPLICATION_ID = 0x4b454c51;
const VERSION = 2;

const VERSION_1 = `
  PRAGMA keelq.application_id = ${APPLICATION_ID};
  PRAGMA keelq.user_version = 1;
  CREATE TABLE keelq.commands (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    parking TEXT NOT NULL,
    command TEXT NOT NULL,
    failed_at INTEGER,
    error TEXT
  ) STRICT;
  CREATE INDEX keelq.pending ON commands (parking) WHERE failed_at IS NULL`;

/**
 * In version 2 a row's id need not be its command's, so a reader of version 1 must keep out. Each row gains its queue,
 * which lets one queue be relayed without the others, and a token that no other row will ever have. The file gains the
 * name under which a queue remembers its rows. A new file takes the same steps as an old one.
 */
const TO_VERSION_2 = `
  PRAGMA keelq.user_version = 2;
  ALTER TABLE keelq.commands ADD COLUMN queue TEXT NOT NULL DEFAULT 'default';
  ALTER TABLE keelq.commands ADD COLUMN token TEXT NOT NULL DEFAULT '';
  UPDATE keelq.commands SET
    token = lower(hex(randomblob(12))),
    queue = coalesce(CASE WHEN json_valid(command) THEN command ->> '$.queue' END, queue);
  CREATE UNIQUE INDEX keelq.by_token ON commands (token);
  CREATE INDEX keelq.by_queue ON commands (queue, parking) WHERE failed_at IS NULL;
  CREATE TABLE keelq.source (name TEXT NOT NULL) STRICT;
  INSERT INTO keelq.source VALUES (lower(hex(randomblob(12))))`;

/** Sets up an empty file, upgrades an older one, and refuses any other. Needs the file's lock. */
export function requireFormat(sql: Sql, path: string): void {
  if (statSync(path).size === 0) {
    chmodSync(path, 0o600);
    sql.script(VERSION_1);
  }
  if (pragma(sql, 'application_id') !== APPLICATION_ID) throw foreignFileError(path);
  const version = pragma(sql, 'user_version');
  if (version === 1) sql.script(TO_VERSION_2);
  if (version > VERSION) {
    const found = `${path} has format version ${version}, and this @keelq/sql-repo reads version ${VERSION}`;
    throw new StorageError('KEELQ_NEWER_FORMAT', `${found}. Upgrade it`);
  }
}

export function foreignFileError(path: string, options?: ErrorOptions): StorageError {
  const message = `${path} is not a keelq database, and was left as it is. Give keelq a path of its own`;
  return new StorageError('KEELQ_STORAGE_REFUSED', message, options);
}

function pragma(sql: Sql, name: string): number {
  return Number(sql.rows<[number]>(`PRAGMA keelq.${name}`)[0]?.[0]);
}
