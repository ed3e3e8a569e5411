import { type CollectContext, type ModelInfo, ProviderError, replaceLeaves } from "@replicate-agent/core";
import { saveOutputFile } from "../jobs/output-files.js";
import { findFileLinks } from "./file-links.js";
import { type PredictionSuccess, REMOVED, RETENTION } from "./result.js";
import type { Settings } from "./settings.js";

/** The output with its files saved. If one cannot be saved this throws, so that its link never becomes a result. */
export async function downloadOutput(
  settings: Settings,
  result: PredictionSuccess,
  context: CollectContext,
  infoOf: (model: string) => Promise<ModelInfo>,
): Promise<unknown> {
  if (result.output === REMOVED) throw expired();
  const files = await findFileLinks(result, {
    origin: settings.origin,
    outputType: context.outputType,
    outputSchema: async () => (await infoOf(context.model)).outputSchema,
  });
  const keptUntil = result.expiresAt ?? Date.now() + RETENTION * 1000;
  const isFileLink = (leaf: unknown): leaf is string => typeof leaf === "string" && files.has(leaf);

  return replaceLeaves(result.output, isFileLink, (link) =>
    saveOutputFile(settings, link, { keptUntil, expired }, context),
  );
}

function expired(): ProviderError {
  return new ProviderError(
    "The prediction succeeded, but Replicate deleted its output, as it does after an hour, before it was fetched. " +
      "Nothing was bought again; resuming will buy it anew.",
    { code: "output_expired" },
  );
}
