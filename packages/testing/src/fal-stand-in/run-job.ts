import { randomUUID } from "node:crypto";
import { type FileContent, mediaTypeOf } from "../server/file-reply.js";
import { stringsIn } from "../server/json.js";
import type { Job } from "./job.js";
import { FalFailure, type FalFile, type FalModelContext } from "./model.js";
import { problemsWith, schemasOf } from "./openapi.js";
import type { Service } from "./service.js";

/** Takes a new job to its end. Never rejects: an error fails the job. */
export async function runJob(service: Service, job: Job, index: number): Promise<void> {
  const { clock } = service;
  const { model, record } = job;
  // The reply to the submit is written first, so it always says `IN_QUEUE`.
  await clock.sleep(Math.max(1, model.queueMs ?? 0));
  if (job.finished) return;
  job.start();
  const earliestEnd = clock.now() + (model.durationMs ?? service.durationMs);

  try {
    const detail = [
      ...problemsWith(record.input, schemasOf(model).input),
      ...deadFiles(service, record.input),
    ];
    if (detail.length > 0) {
      record.units = 0;
      throw new FalFailure(422, { detail });
    }
    const output = await model.run(structuredClone(record.input), contextOf(service, job, index));
    await clock.sleep(earliestEnd - clock.now());
    job.finish(200, output ?? null);
  } catch (error) {
    if (error instanceof FalFailure) return job.finish(error.status, error.body, error.headers);
    const detail = error instanceof Error ? error.message : String(error);
    job.finish(
      500,
      { detail, error_type: "runner_server_error" },
      { "x-fal-error-type": "runner_server_error" },
    );
  }
}

export function isSyncMode({ model, record }: Job): boolean {
  return (record.input.sync_mode ?? Object(schemasOf(model).input.properties?.sync_mode).default) === true;
}

/** Only this server's own URLs are tested. Other hosts are never asked. */
function deadFiles({ origin, files }: Service, input: object): object[] {
  return stringsIn(input)
    .filter(
      (text) =>
        text.startsWith(`${origin}/files/`) && !/\s/.test(text) && !files.has(text.slice(origin.length)),
    )
    .map((url) => ({ loc: ["body"], msg: `Could not download ${url}`, type: "file_download_error" }));
}

function contextOf(service: Service, job: Job, index: number): FalModelContext {
  const fileAt = (origin: string, name: string, content: FileContent): FalFile => {
    const bytes =
      typeof content === "string" || content instanceof Uint8Array ? Buffer.from(content) : undefined;
    const details = {
      content_type: mediaTypeOf(name),
      file_name: name,
      file_size: bytes?.length ?? Object(content).size,
    };
    if (bytes && isSyncMode(job))
      return { url: `data:${details.content_type};base64,${bytes.toString("base64")}`, ...details };
    const path = `/files/${randomUUID()}/${encodeURIComponent(name)}`;
    service.files.set(path, { name, content });
    return { url: origin + path, ...details };
  };
  return {
    id: job.record.id,
    index,
    signal: job.interruption.signal,
    file: (name, content) => fileAt(service.origin, name, content),
    partnerFile: (name, content) => fileAt(service.storageOrigin, name, content),
    bill(units) {
      if (!job.finished) job.record.units = units;
    },
  };
}
