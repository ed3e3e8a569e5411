const DETAILS: unique symbol = Symbol.for("replicate-agent.file");

/** A file on this machine. It is branded: parsed JSON or a literal of the same shape is not a file. */
export interface FileValue {
  readonly path: string;
  readonly mediaType: string;
  readonly sha256: string;
  readonly [DETAILS]: FileDetails;
}

export interface FileDetails {
  readonly bytes: number;
  /** When the stored copy last changed. The file is not hashed again while this time and its size are as recorded. */
  readonly modifiedAt?: number;
  readonly remote?: RemoteCopy;
  /** Set if the file is the main part of a model's output. It names the file's key, and all of the output's keys. */
  readonly mainOf?: string;
}

/** Where a provider still serves the file, so that it need not be uploaded. */
export interface RemoteCopy {
  readonly url: string;
  /** Milliseconds since the epoch. */
  readonly expiresAt: number;
}

export function createFileValue(
  { path, mediaType, sha256 }: Pick<FileValue, "path" | "mediaType" | "sha256">,
  details: FileDetails,
): FileValue {
  const file = Object.defineProperty({ path, mediaType, sha256 }, DETAILS, { value: details });
  return Object.freeze(file) as FileValue;
}

export function isFile(value: unknown): value is FileValue {
  return typeof value === "object" && value !== null && Object.hasOwn(value, DETAILS);
}

export function fileDetails(file: FileValue): FileDetails {
  return file[DETAILS];
}
