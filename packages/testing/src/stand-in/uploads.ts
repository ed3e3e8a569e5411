/** Replicate takes files under 100 MB. Of the two readings of "MB" this is the stricter. */
export const UPLOAD_LIMIT_BYTES = 100_000_000;

/** An uploaded file. Its bytes are not kept. */
export interface UploadRecord {
  id: string;
  /** What a client passes as a model's input. */
  url: string;
  name: string;
  contentType: string;
  size: number;
  sha256: string;
}

export interface Upload {
  record: UploadRecord;
  metadata: Record<string, unknown>;
  createdAt: number;
}

export class Uploads {
  /** Oldest first, deleted ones included. */
  readonly records: UploadRecord[] = [];
  readonly #live = new Map<string, Upload>();

  add(upload: Upload): void {
    this.records.push(upload.record);
    this.#live.set(upload.record.id, upload);
  }

  get(id: string): Upload | undefined {
    return this.#live.get(id);
  }

  delete(id: string): boolean {
    return this.#live.delete(id);
  }
}
