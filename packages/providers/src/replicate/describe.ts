import type { OutputType } from "@replicate-agent/core";
import { type ModelInfo, ProviderError } from "@replicate-agent/core";
import { isStatus } from "../jobs/http-error.js";
import { lookUpTimeoutMs } from "../jobs/settings.js";
import type { Api } from "./api.js";
import { parseReference } from "./reference.js";
import { read, type Version } from "./replies.js";
import { schemasOf } from "./schemas.js";

export interface Description extends ModelInfo {
  /** A private model or a deployment pays for its running time, also when a prediction fails. */
  readonly billsFailures: boolean;
}

/** An official model is called by name, and any other by the version that is its latest now. */
export async function describeModel(api: Api, model: string): Promise<Description> {
  const { name, version, deployment } = parseReference(model);
  const get = <T>(path: string, reader: (json: unknown) => T): Promise<T | undefined> =>
    api
      .sendWithRetry(
        { path, read: reader },
        { action: `look up ${model}`, timeoutMs: lookUpTimeoutMs(api.settings) },
      )
      .catch((error) => (isStatus(error, 404) ? undefined : Promise.reject(error)));

  const lookUp = async (
    modelName: string,
    id: string | undefined,
  ): Promise<
    { description?: string; official: boolean; isPrivate: boolean; found?: Version } | undefined
  > => {
    const reply = await get(`/models/${modelName}`, read.model);
    if (!reply) return undefined;
    const latest = reply.latest_version ?? undefined;
    // An official model's versions may not be listed, though its latest is on the model.
    const found =
      id === undefined || id === latest?.id
        ? latest
        : await get(`/models/${modelName}/versions/${id}`, read.version);
    return {
      description: reply.description ?? undefined,
      official: reply.is_official ?? false,
      isPrivate: reply.visibility === "private",
      found,
    };
  };

  if (deployment) {
    const reply = await get(`/deployments/${name}`, read.deployment);
    if (!reply) throw unknown(`Replicate has no deployment "${name}" for this account.`);
    const release = reply.current_release;
    const id = release?.version ?? undefined;
    const deployedModel = release?.model ? await lookUp(parseReference(release.model).name, id) : undefined;
    return {
      model,
      version: id,
      description: deployedModel?.description,
      billsFailures: true,
      page: `https://replicate.com/deployments/${name}`,
      ...schemasOf(deployedModel?.found),
    };
  }
  const known = await lookUp(name, version);
  if (!known) throw unknown(`Replicate has no model "${name}".`);
  const { description, official, isPrivate, found } = known;
  const unlisted = official && (version === undefined || /^[0-9a-f]{64}$/.test(version));
  if (!found && !unlisted) {
    throw unknown(
      version ? `The model ${name} has no version ${version}.` : `The model ${name} has no version to run.`,
    );
  }
  const id = version ?? found?.id;
  const schemas = schemasOf(found);
  return {
    model: official && !version ? name : `${name}:${id}`,
    version: id,
    description,
    billsFailures: isPrivate,
    billedByOutput: official,
    page: `https://replicate.com/${name}`,
    outputType: guessOutputType(`${name} ${description}`, schemas),
    ...schemas,
  };
}

/**
 * A schema says only that the output is a file, so its kind is guessed from the model's name, description and inputs.
 */
function guessOutputType(
  words: string,
  { inputSchema, outputSchema }: Pick<ModelInfo, "inputSchema" | "outputSchema">,
): OutputType | undefined {
  if ((outputSchema?.items ?? outputSchema)?.format !== "uri") return undefined;
  const takes = (...names: string[]): boolean => names.some((name) => inputSchema?.properties?.[name]);
  if (/video/i.test(words) || takes("fps", "num_frames")) return "video";
  if (/audio|music|speech|sound/i.test(words) || takes("voice", "voice_id")) return "audio";
  return takes("duration") ? "video" : undefined;
}

function unknown(message: string): ProviderError {
  return new ProviderError(message, { code: "unknown_model" });
}
