import type { AgentMetadata } from "@replicate-agent/core";
import type { CompiledExpression } from "@replicate-agent/dsl";
import type { StepOutline } from "../journal/outline.js";
import { isCredential } from "../values/credential-names.js";
import { hashOf, hashWith } from "../values/hash.js";
import { pinnedSourceOf } from "../values/pinned-sources.js";
import { definitionOfAgent, digestOf } from "./digest.js";
import type { PlannedStep, ResolvedPlan } from "./plan.js";
import type { Target } from "./target.js";

// Runs stored in format 1 hold some digests and keys that are made differently today. This module recognises them, so
// that opening such a run buys nothing again. No other code knows how they were made.

type Inputs = Readonly<Record<string, unknown>>;

/** The library was bundled apart from the command, which gave the engine's own functions other source texts. */
function librarySourceOf(anyFunction: object): string {
  const pinned = pinnedSourceOf(anyFunction);
  if (pinned === undefined) return String(anyFunction);
  return pinned
    .replace("InputError", "InputError3")
    .replaceAll("signal22", "signal2")
    .replaceAll("context2", "context");
}

const HASHES = [hashOf, (value: unknown): string => hashWith(librarySourceOf, value)];

/** The keys that a step may be stored under. They hashed secrets as they were, where today's keys leave them out. */
export function formerStepKeys({ definition }: Target, valuesRead: unknown, transforms: unknown): string[] {
  return HASHES.map((hash) =>
    hash([digestOf(definition, hash), valuesRead, transforms !== false && hash(transforms)]),
  );
}

/** The digests that a handler may have stored for an agent that it called. They left out the agent's tools. */
export function formerAgentDigests(agent: AgentMetadata): string[] {
  return HASHES.map((hash) => digestOf(definitionOfAgent(agent, {}), hash));
}

/** The hash in the id of a handler's call. It counted the credentials in the input. */
export function formerHandlerCallHash(name: string, input: unknown): string {
  return hashOf([name, input]);
}

const FORMER_SECRET_NAME = /(^|_)((api|access|auth|hf|huggingface)_?(token|key)|secret|password)$|^token$/i;

/** The inputs that counted as a call's request. Fewer credentials were known by name, and the others were counted. */
export function formerRequestInput(input: Inputs): Inputs {
  const isSecret = (name: string, value: unknown): boolean =>
    FORMER_SECRET_NAME.test(name) && isCredential(name, value);
  return Object.fromEntries(Object.entries(input).filter(([name, value]) => !isSecret(name, value)));
}

/**
 * Gives the plan's outline. Each step that is unchanged since it was stored in format 1 also carries its format 1
 * digest.
 */
export function outlineAfter(
  recorded: ReadonlyMap<string, StepOutline>,
  plan: ResolvedPlan,
): readonly StepOutline[] {
  const mark = (
    outline: readonly StepOutline[],
    steps: readonly PlannedStep[],
    prefix: string,
  ): StepOutline[] =>
    outline.map((own, index) => {
      const step = steps[index] as PlannedStep;
      const earlier = recorded.get(prefix + own.id);
      const inner = step.actions[0].children.flatMap((child) => child.steps);
      return {
        ...own,
        formerDigest: earlier && formerDigestOf(step, own, earlier),
        steps: own.steps && mark(own.steps, inner, `${prefix}${own.id}/`),
      };
    });
  return recorded.size === 0 ? plan.outline : mark(plan.outline, plan.steps, "");
}

function formerDigestOf(step: PlannedStep, own: StepOutline, earlier: StepOutline): string | undefined {
  if (earlier.definition === own.definition) return earlier.formerDigest;

  const [{ kind, target, parameters }] = step.actions;
  const expression = kind.name === "value" && (parameters as { value: CompiledExpression }).value.source;
  const digests = HASHES.map((hash) =>
    hash([
      digestOf(target.definition, hash),
      step.transform?.source,
      step.condition?.source,
      expression,
    ]).slice(0, 12),
  );
  return digests.find((digest) => digest === earlier.definition);
}
