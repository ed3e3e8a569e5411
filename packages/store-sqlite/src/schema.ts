/** `PRAGMA application_id`: the bytes of "rpag". */
export const APPLICATION_ID: number = 0x72706167;

const FORMAT_1 = `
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
`;

/** Records and cache entries may now refer to large values. Those of format 1 hold their values, and stay as they are. */
const FORMAT_2 = `
  -- A row with a base is a text that begins with the base's text.
  CREATE TABLE store.content (hash TEXT PRIMARY KEY, base TEXT, json TEXT NOT NULL);
  CREATE TABLE store.content_refs (owner TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (owner, hash)) WITHOUT ROWID;
  CREATE INDEX store.content_refs_by_hash ON content_refs (hash);
`;

/** Runs may now have labels, costs say how they are known, and a page of runs is found without reading the others. */
const FORMAT_3 = `
  ALTER TABLE store.runs ADD COLUMN labels TEXT;
  ALTER TABLE store.costs ADD COLUMN billed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE store.costs ADD COLUMN computed INTEGER NOT NULL DEFAULT 0;
  CREATE TABLE store.labels (
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (name, value, created_at, id)
  ) WITHOUT ROWID;
  CREATE INDEX store.runs_by_age ON runs (created_at, id);
  CREATE INDEX store.runs_by_workflow ON runs (workflow, created_at, id);
  CREATE INDEX store.runs_by_batch ON runs (batch, created_at, id);
  CREATE INDEX store.runs_by_status ON runs (status, created_at, id);
  CREATE INDEX store.batches_by_age ON runs (created_at, id) WHERE batch = id;
`;

/** Each migration takes a store of the format before it to the next format. The first takes an empty database. */
export const MIGRATIONS: readonly string[] = [FORMAT_1, FORMAT_2, FORMAT_3];

/** `PRAGMA user_version`. It covers these tables and the journal's records. */
export const FORMAT_VERSION: number = MIGRATIONS.length;
