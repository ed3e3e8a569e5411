import { isRecord, mapLeaves } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import type { RunScope } from "../calls/scopes.js";
import { definitionOfAgent, digestOf, versionOfTool } from "../compiler/digest.js";
import { bindingSchema } from "../compiler/inputs/bind-input.js";
import type { Target } from "../compiler/target.js";
import type { Substitute } from "../journal/fingerprint-index.js";
import { isRemovedOrEdited } from "../journal/outline.js";
import { prefixesOf, withoutIndexes } from "../journal/step-path.js";
import { keyWithRetake } from "../journal/take-keys.js";
import type { Retake } from "../journal/take-records.js";
import { replaceCredentials } from "../values/credential-names.js";
import { statsOf } from "../values/disk.js";
import { hashOf } from "../values/hash.js";
import { propertyOf, takesFiles } from "../values/schema/shape.js";
import type { StepExecution } from "./step-execution.js";

// A step's key is made before its input is, so it also changes with values and spellings that make no difference to
// the input. A fingerprint changes only with the agent and the input, but it is slower, and may run a transform.

export type InputHashes = Retake["inputs"];

/** Credentials are left out, and a local file counts by its content, so that a new key or name changes no hash. */
export async function inputHashesOf(
  run: RunScope,
  execution: StepExecution,
  target: Target,
): Promise<InputHashes> {
  // If the input cannot be built, the step reports that when it runs.
  const bound = await execution.boundInput(target).catch(() => undefined);
  const schema = bindingSchema(target);
  const counted = replaceCredentials(bound?.value, [schema], () => undefined);
  const value = run.journal.secrets.forKey(counted);
  const asFile = (leaf: unknown): unknown => {
    const path = isText(leaf) ? bound?.pathOf(leaf) : undefined;
    return path !== undefined && statsOf(path)?.isFile() ? run.openFile(path) : leaf;
  };
  const hashes = Object.entries(isRecord(value) ? value : { "": value }).map(([name, input]) => {
    const content = takesFiles(propertyOf(schema, name) ?? {}) ? mapLeaves(input, asFile) : input;
    return [name, hashOf(content).slice(0, 16)];
  });
  return Object.fromEntries(hashes);
}

export function fingerprintOf({ agent, toolbox, model, tool }: Target, inputs: unknown): string {
  const resources = { toolbox, aliasOf: model?.info.model };
  return hashOf([digestOf(definitionOfAgent(agent, resources, {}, tool && versionOfTool(tool))), inputs]);
}

/** Gives the fingerprint of this take of a tool's step, or nothing if its input cannot be built. */
export async function fingerprintOfTool(
  { journal }: RunScope,
  execution: StepExecution,
  target: Target,
): Promise<string | undefined> {
  const given = await execution.input(target).then(
    (input) => [input],
    () => undefined,
  );
  if (!given) return undefined;
  const counted = replaceCredentials(given[0], [target.agent.inputSchema], () => undefined);
  const fingerprint = fingerprintOf(target, [journal.secrets.forKey(counted), target.outputSchema]);
  return keyWithRetake(fingerprint, execution.retakeId);
}

/**
 * Gives the step at `path` its own substitute, or else that of a step which has been removed or edited. A step that is
 * unchanged since its own result takes none from another, since the table of calls may still give it that result.
 */
export async function claimSubstitute<Entry extends Substitute>(
  { journal: { history }, coordinator }: RunScope,
  path: string,
  byStep: ReadonlyMap<string, Entry>,
  isUsable: (entry: Entry) => boolean = () => true,
): Promise<Entry | undefined> {
  const own = byStep.get(path);
  if (own) return isUsable(own) ? own : undefined;
  if (history.isUnchangedSinceResult(path)) return undefined;

  for (const entry of byStep.values()) {
    if (areInSiblingItems(entry.step, path)) continue;
    const isReleased = isRemovedOrEdited(entry.step, entry.outlineSteps, history.outlineSteps);
    if (isReleased && isUsable(entry) && (await coordinator.tryClaim(entry.id, path))) return entry;
  }
  return undefined;
}

/** Items keep their numbers, so what one item of a list has had never belongs to another, even if the two are equal. */
function areInSiblingItems(a: string, b: string): boolean {
  const [aroundA, aroundB] = [a, b].map((path) => prefixesOf(path).at(-1)) as [string, string];
  return aroundA !== aroundB && withoutIndexes(aroundA) === withoutIndexes(aroundB);
}
