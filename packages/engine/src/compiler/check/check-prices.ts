import { modelName } from "@replicate-agent/core";
import { isEstimated, pricingOf } from "../pricing.js";
import type { Target } from "../target.js";
import { priceOutageOf } from "../unpriced.js";
import type { CheckContext } from "./context.js";
import type { Findings } from "./findings.js";

/** A price that cannot be read just now refuses nothing, since the run may have paid work to collect. */
export function checkPrice(target: Target, { findings, reach, options }: CheckContext): void {
  warnOfRunningTimePrice(target, findings);
  const outage = priceOutageOf(target);
  if (reach === "never" || (!options.budgeted && outage === undefined) || isEstimated(target)) return;
  const effect = options.budgeted ? "Under a budget, its calls will pause." : "Its calls will be unpriced.";
  if (outage === undefined) findings.unpriced.push(target);
  else findings.warn(target.location, `${outage} ${effect}`);
}

function warnOfRunningTimePrice(target: Target, findings: Findings): void {
  const { agent, model, location } = target;
  if (!model?.info.billedByOutput || pricingOf(target).price?.perSecond === undefined) return;
  const gives = agent.outputType ?? model.info.outputType;
  if (gives !== "video" && gives !== "audio") return;
  findings.warn(
    location,
    `per_second prices running time, but ${agent.model} is billed by the ${gives} that it makes. Did you mean per_output_second?`,
  );
}

/** A table may price models that a workflow does not call, so only an entry that names a wrong provider is suspect. */
export function warnOfMisnamedPrices(targets: readonly Target[], findings: Findings): void {
  const nameOf = ({ agent }: Target): string => modelName(agent.provider, agent.model ?? "");
  const called = new Set(targets.map(nameOf));
  for (const target of targets) {
    const stray = target.model?.listedElsewhere?.find((name) => !called.has(name));
    if (stray !== undefined)
      findings.warn(
        target.location,
        `The price of ${stray} is not used. If it is meant for this model, name it ${nameOf(target)}.`,
      );
  }
}
