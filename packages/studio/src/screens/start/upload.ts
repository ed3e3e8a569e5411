import type { Api } from "../../data/api.js";
import type { Upload } from "./fields.js";
import type { Dropped } from "./file-drop.js";

const UPLOADS_AT_ONCE = 4;

/** Uploads files, and gives them in the order in which they were given. */
export async function uploadAll(
  api: Api,
  files: readonly Dropped[],
  onProgress: (done: number) => void = () => {},
): Promise<Upload[]> {
  const uploads: Upload[] = [];
  const queue = files.entries();
  let [done, hasFailed] = [0, false];
  const work = async (): Promise<void> => {
    for (const [index, { name, file }] of queue) {
      if (hasFailed) return;
      try {
        uploads[index] = { name, file: await api.upload(file) };
      } catch (cause) {
        hasFailed = true;
        throw new Error(`${name} was not uploaded. ${(cause as Error).message}`, { cause });
      }
      done += 1;
      onProgress(done);
    }
  };
  await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, work));
  return uploads;
}
