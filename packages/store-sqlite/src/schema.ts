/** `PRAGMA application_id`: the bytes of "rpag". */
export const APPLICATION_ID: number = 0x72706167;

/** `PRAGMA user_version`. It covers these tables and the journal's records. */
export const FORMAT_VERSION: number = 1;

export const SCHEMA: string = `
  CREATE TABLE store.runs (
    n INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    workflow TEXT NOT NULL,
    offline INTEGER NOT NULL,
    batch TEXT,
    status TEXT NOT NULL,
    holder TEXT,
    cancel_requested INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
  );
  -- Each row is a JSON list of the records that were committed together.
  CREATE TABLE store.journal (n INTEGER PRIMARY KEY, run TEXT NOT NULL, records TEXT NOT NULL);
  CREATE INDEX store.journal_by_run ON journal (run);
  CREATE TABLE store.costs (
    run TEXT NOT NULL,
    model TEXT NOT NULL,
    calls INTEGER NOT NULL,
    nanos INTEGER NOT NULL,
    unpriced INTEGER NOT NULL,
    PRIMARY KEY (run, model)
  ) WITHOUT ROWID;
  CREATE TABLE store.claims (job TEXT PRIMARY KEY, call TEXT NOT NULL UNIQUE) WITHOUT ROWID;
  CREATE TABLE store.cache (key TEXT PRIMARY KEY, run TEXT NOT NULL, value TEXT NOT NULL);
  CREATE INDEX store.cache_by_run ON cache (run);
  CREATE TABLE store.learnt (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  PRAGMA store.application_id = ${APPLICATION_ID};
  PRAGMA store.user_version = ${FORMAT_VERSION};
`;
