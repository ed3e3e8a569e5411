/** A file that was written to a folder of results. This shape is stored, like those in `records.ts`. */
export interface Copy {
  /** Its path inside the folder, with `/` between folders. */
  readonly path: string;
  readonly sha256: string;
  /** Its size and time of change when it was last known to have that hash. */
  readonly stamp: string;
  /** The file that it is a copy of, relative to the store's files. A text from the journal has none. */
  readonly source?: string;
  /** The path that it would have had, if it was numbered because that path was taken. */
  readonly plain?: string;
}
