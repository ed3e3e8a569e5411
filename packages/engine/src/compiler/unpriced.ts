import { DefinitionError, modelName, ProviderError } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import { isMetered } from "../values/prices.js";
import { takesFiles } from "../values/schema/shape.js";
import { isEstimated, pricingOf } from "./pricing.js";
import type { Target } from "./target.js";

/** @param input The call's whole input, once that is known. */
export function assertPriced(target: Target, input?: Readonly<Record<string, unknown>>): void {
  if (isEstimated(target, input)) return;
  const outage = priceOutageOf(target);
  if (outage === undefined) throw unpricedError([target]);
  throw new ProviderError(`${outage} A budget needs it, so resume later, or give the model a price.`, {
    code: "unreachable",
    retryable: true,
  });
}

/** Says so if the target lacks a price only because its provider cannot give one just now. */
export function priceOutageOf(target: Target): string | undefined {
  const { agent, model } = target;
  const reason = model?.info.quoteError;
  if (reason === undefined || pricingOf(target).price) return undefined;
  return `The price of ${modelName(agent.provider, agent.model as string)} could not be read: ${reason}.`;
}

/** Names every model that a budget cannot be kept for, with the lines that would price them. */
export function unpricedError(targets: readonly Target[]): DefinitionError {
  const byName = new Map(
    targets.map((target) => [modelName(target.agent.provider, target.agent.model as string), target]),
  );
  const names = [...byName.keys()];
  const lines = Array.from(byName, ([name, target]) => {
    const { quote, page } = target.model?.info ?? {};
    const notes = [
      isMetered(pricingOf(target)) && `Its price${quote ? ` of ${quote.summary}` : ""} depends on usage.`,
      page,
    ];
    const comment = notes.filter(Boolean).join(" ");
    return `  ${/^[\w./-]+$/.test(name) ? name : JSON.stringify(name)}: { ${keyToFill(target)}: USD }${comment && ` # ${comment}`}`;
  });
  const problem = `A budget cannot be kept: ${listOf(names, names.length)} ${names.length === 1 ? "has" : "have"} no estimate.`;
  const advice =
    "Add this to the definitions, with US dollars in place of each USD. An estimated_cost is for one call. Or limit the calls instead, with --max-calls or maxCalls.";
  return new DefinitionError([`${problem} ${advice}`, "", "prices:", ...lines].join("\n"), {
    code: "unpriced",
  });
}

/** A picture has one price, whereas text, sound and video cost more the longer they are. */
function keyToFill(target: Target): string {
  const { agent, model } = target;
  const type =
    agent.outputType ??
    model?.info.outputType ??
    (takesFiles(model?.info.outputSchema ?? {}) ? "image" : "text");
  const isFixed =
    type === "image" &&
    !isMetered(pricingOf(target)) &&
    !isMetered(pricingOf({ ...target, agent: { ...agent, price: { perOutput: 1 } } }));
  return isFixed ? "per_output" : "estimated_cost";
}
