import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { createFileValue, type FileValue, fileDetails, InputError, isFile } from "@replicate-agent/core";
import mime from "mime";

/** @param problem It follows the file's path in a sentence. */
export function badFile({ path }: FileValue, problem: string): InputError {
  return new InputError(`${path} ${problem}.`, { code: "bad_media" });
}

/** Refuses an empty file, and a URL, which the engine passes to a file input as it is. */
export function assertLocal(file: FileValue): void {
  if (!isFile(file))
    throw new InputError("The media tools fetch no URLs. Download the file, and give its path.", {
      code: "bad_media",
    });
  if (fileDetails(file).bytes === 0) throw badFile(file, "is empty");
}

/** Makes the value of a file that a tool has written. */
export async function fileAt(path: string): Promise<FileValue> {
  const hash = createHash("sha256");
  let bytes = 0;
  for await (const chunk of createReadStream(path)) {
    hash.update(chunk);
    bytes += chunk.length;
  }
  return createFileValue(
    { path, mediaType: mime.getType(path) as string, sha256: hash.digest("hex") },
    { bytes },
  );
}
