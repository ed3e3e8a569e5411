import type { LostStart, ModelInfo, RecoverContext } from "@replicate-agent/core";
import { ProviderError } from "@replicate-agent/core";
import { isStatus } from "../jobs/http-error.js";
import { claimFirstMatch, likeliestFirst, readPages, searchWindow } from "../jobs/lost-job.js";
import { lookUpTimeoutMs } from "../jobs/settings.js";
import type { Api } from "./api.js";
import { parseReference } from "./reference.js";
import type { Prediction } from "./replies.js";
import { read } from "./replies.js";

const MAX_CACHED_REPLIES = 5000;
const MODEL_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const VERSION_ID = /^[0-9a-f]{64}$/;

/** Whether a listed prediction belongs to the model of the lost start, judged by its model and not by its input. */
type Ownership = "ours" | "unfamiliar" | "another's";

/** Finds the predictions of creates that had no clear reply. Searches that run together share what they read. */
export class PredictionSearch {
  private readonly replies = new Map<string, Promise<unknown>>();

  constructor(private readonly api: Api) {}

  /** Searches once for the prediction of a lost start, and claims the prediction if it is found. */
  async find(lost: LostStart, info: ModelInfo, context: RecoverContext): Promise<Prediction | undefined> {
    const { signal } = context;
    const listed =
      lost.job === undefined
        ? await this.listWindow(lost, signal)
        : [await this.prediction(lost.job, signal)];
    const candidates: { prediction: Prediction; hasUnfamiliarModel: boolean }[] = [];
    for (const prediction of listed) {
      if (!prediction || (await context.isClaimed(prediction.id))) continue;
      const ownership = await this.ownershipOf(prediction, info, signal);
      if (ownership !== "another's")
        candidates.push({ prediction, hasUnfamiliarModel: ownership === "unfamiliar" });
    }
    candidates.sort((a, b) => Number(a.hasUnfamiliarModel) - Number(b.hasUnfamiliarModel));
    return claimFirstMatch(candidates, context, async ({ prediction: summary, hasUnfamiliarModel }) => {
      // The list may cut or leave out parts of an input, so each prediction is read whole.
      const job = (await this.prediction(summary.id, signal)) ?? summary;
      return {
        job,
        id: job.id,
        input: job.data_removed ? undefined : (job.input ?? undefined),
        hasUnfamiliarModel,
      };
    });
  }

  /** An official model or a deployment may be listed under the name of whatever runs it. */
  private async ownershipOf(listed: Prediction, info: ModelInfo, signal: AbortSignal): Promise<Ownership> {
    const { name, version, deployment } = parseReference(info.model);
    const hasVersion = VERSION_ID.test(listed.version ?? "");
    if (deployment && listed.deployment)
      return [name, name.split("/")[1]].includes(listed.deployment) ? "ours" : "another's";
    if (version && hasVersion) return listed.version === version && !listed.deployment ? "ours" : "another's";
    if (!deployment && listed.model?.toLowerCase() === name.toLowerCase()) return "ours";
    if (listed.version === info.version || !MODEL_NAME.test(listed.model ?? "")) return "unfamiliar";
    const other = await this.read(`/models/${listed.model}`, read.model, signal);
    const isRenamed = info.version !== undefined && other?.latest_version?.id === info.version;
    return other && !isRenamed && (other.is_official || hasVersion) ? "another's" : "unfamiliar";
  }

  /** The predictions made in the window of a lost start. Those made after it was sent come first, oldest first. */
  private async listWindow({ model, sentAt }: LostStart, signal: AbortSignal): Promise<Prediction[]> {
    const { api } = this;
    const action = `list predictions, to learn whether ${model} was started`;
    const { from, until } = searchWindow(sentAt);
    const first = `?${new URLSearchParams({ created_after: new Date(from).toISOString(), created_before: new Date(until).toISOString() })}`;
    const { items, isComplete } = await readPages(async (query = first) => {
      await api.waitForPollSlot(signal);
      const page = await api.sendWithRetry(
        { path: `/predictions${query}`, read: read.page },
        { action, timeoutMs: this.retryTimeoutMs, signal },
      );
      return { items: page.results, next: page.next ? new URL(page.next).search : undefined };
    });
    if (!isComplete)
      throw new ProviderError(`Could not ${action}: there are too many.`, { code: "unreachable" });
    return likeliestFirst(items.reverse(), sentAt, ({ created_at }) => Date.parse(created_at ?? ""));
  }

  private prediction(id: string, signal: AbortSignal): Promise<Prediction | undefined> {
    return this.read(`/predictions/${encodeURIComponent(id)}`, read.prediction, signal);
  }

  /** Gives `undefined` for what does not exist. The request has no signal, since other searches may be waiting for it. */
  private async read<T>(
    path: string,
    reader: (json: unknown) => T,
    signal: AbortSignal,
  ): Promise<T | undefined> {
    const { api, replies } = this;
    if (!replies.has(path)) await api.waitForPollSlot(signal);
    if (replies.size === MAX_CACHED_REPLIES) replies.clear();
    const reply =
      replies.get(path) ??
      api
        .sendWithRetry({ path, read: reader }, { action: `read ${path}`, timeoutMs: this.retryTimeoutMs })
        .catch((error) => {
          if (isStatus(error, 403, 404)) return undefined;
          replies.delete(path);
          throw error;
        });
    replies.set(path, reply);
    return reply as Promise<T | undefined>;
  }

  private get retryTimeoutMs(): number {
    return lookUpTimeoutMs(this.api.settings);
  }
}
