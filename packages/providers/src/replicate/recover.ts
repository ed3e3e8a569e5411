import { type LostStart, ProviderError, type RecoverContext } from "@replicate-agent/core";
import type { Api } from "./api.js";
import { sleep } from "./patience.js";
import { parseReference, type Reference } from "./reference.js";
import { type Prediction, read } from "./replies.js";

/** How long a new prediction is given to appear in the list. */
const SEARCH_MS = 4000;
/** A create that was accepted at all was accepted within this long of being sent. */
const WINDOW_MS = 120_000;
/** The server's clock is known from its `Date` header, which has whole seconds. */
const CLOCK_MARGIN_MS = 2000;
const LIST_PATIENCE_MS = 8000;
const MOST_PAGES = 50;

/** Finds and claims the prediction that a create with no clear reply made, by its model, input and time. */
export async function findLostPrediction(
  api: Api,
  lost: LostStart,
  context: RecoverContext,
): Promise<Prediction | undefined> {
  const reference = parseReference(lost.model);
  const giveUpAt = Math.min(Date.now(), lost.sentAt + WINDOW_MS) + SEARCH_MS;
  for (let pause = 100; ; pause = Math.min(pause * 2, 1000)) {
    const lastLook = Date.now() >= giveUpAt;
    const listed = await listWindow(api, lost, context.signal);
    const hasInput = ({ input, data_removed }: Prediction): boolean =>
      !data_removed && context.matches(input ?? {});
    for (const prediction of listed) {
      if (isOf(prediction, reference) && hasInput(prediction) && (await context.claim(prediction.id)))
        return prediction;
    }
    if (!lastLook) {
      await sleep(Math.min(pause, Math.max(0, giveUpAt - Date.now())), context.signal);
      continue;
    }
    // Its input may be gone or not shown, or an official model may be listed under another name.
    const inputUnknown = ({ input, data_removed }: Prediction): boolean => Boolean(data_removed) || !input;
    const mayBeAlias = ({ version }: Prediction): boolean =>
      !reference.version && Boolean(version?.startsWith("dp-"));
    for (const prediction of listed) {
      const doubtful = isOf(prediction, reference)
        ? inputUnknown(prediction)
        : mayBeAlias(prediction) && hasInput(prediction);
      if (doubtful && !(await context.isClaimed(prediction.id))) throw doubt(prediction, lost);
    }
    return undefined;
  }
}

/** The predictions made in the window of a lost start. Those made after it was sent come first, oldest first. */
async function listWindow(
  api: Api,
  { model, sentAt }: LostStart,
  signal: AbortSignal,
): Promise<Prediction[]> {
  const what = `list predictions, to learn whether ${model} was started`;
  const patience = { what, forMs: Math.min(LIST_PATIENCE_MS, api.settings.patienceMs), signal };
  const skew = api.clockSkewMs;
  const at = (offset: number): string => new Date(sentAt + skew + offset).toISOString();
  let query: string | undefined =
    `?${new URLSearchParams({ created_after: at(-CLOCK_MARGIN_MS), created_before: at(WINDOW_MS) })}`;
  const listed: Prediction[] = [];
  for (let pages = 0; query !== undefined; pages += 1) {
    if (pages === MOST_PAGES)
      throw new ProviderError(`Could not ${what}: there are too many.`, { code: "unreachable" });
    await api.pollTurn(signal);
    const page: ReturnType<typeof read.page> = await api.ask(
      { path: `/predictions${query}`, read: read.page },
      patience,
    );
    // The first reply of a process may show that the window was put in the wrong place.
    if (pages === 0 && Math.abs(api.clockSkewMs - skew) > CLOCK_MARGIN_MS)
      return listWindow(api, { model, sentAt }, signal);
    listed.push(...page.results);
    query = page.next ? new URL(page.next).search : undefined;
  }
  const isEarly = ({ created_at }: Prediction): number =>
    Number(Date.parse(created_at ?? "") < sentAt + skew);
  return listed.reverse().sort((a, b) => isEarly(a) - isEarly(b));
}

function isOf(prediction: Prediction, { name, version, deployment }: Reference): boolean {
  if (deployment) return [name, name.split("/")[1]].includes(prediction.deployment ?? "");
  const hidden = !/^[0-9a-f]{64}$/.test(prediction.version ?? "");
  const named = prediction.model?.toLowerCase() === name.toLowerCase();
  return !prediction.deployment && (version && !hidden ? prediction.version === version : named);
}

function doubt({ id, data_removed }: Prediction, { model }: LostStart): ProviderError {
  const why = data_removed
    ? "Replicate has deleted its input and output"
    : "the list does not show enough to be sure";
  return new ProviderError(
    `Prediction ${id} may be the lost start of ${model}, but ${why}. Nothing was bought again; resuming will buy it anew.`,
    { code: "doubtful_job" },
  );
}
