import Sqlite from "libsql";

export const BUSY_TIMEOUT_MS: number = 30_000;

/** Opens a connection with the settings that every connection to the store must have. */
export function connect(path: string): Sqlite.Database {
  const connection = new Sqlite(path);
  connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  // `Wal` makes the checkpoints, because SQLite's automatic ones are not safe in this version.
  connection.exec("PRAGMA wal_autocheckpoint = 0");
  // On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore these settings.
  connection.exec("PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON");
  return connection;
}
