import { DefinitionError } from "./errors.js";

const DOTTED = /^[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*$/;
const UNDOTTED = /^[A-Za-z0-9_-]+$/;

/** Function calling and MCP clients refuse longer names. */
export const MAX_NAME_LENGTH: number = 64;

export type NameKind = "agent" | "workflow" | "tool" | "pipeline" | "MCP server";

export function assertName(kind: NameKind, name: unknown): asserts name is string {
  const allowsUnderscores = kind === "agent" || kind === "workflow";
  const valid = typeof name === "string" && (DOTTED.test(name) || (allowsUnderscores && UNDOTTED.test(name)));
  if (valid && name.length <= MAX_NAME_LENGTH) return;
  throw new DefinitionError(
    `${JSON.stringify(name)} is not a valid ${kind} name. A name has at most ${MAX_NAME_LENGTH} characters: ` +
      `letters, digits and "-", in segments joined by single dots. ` +
      (allowsUnderscores
        ? `Only a name without dots may also hold underscores.`
        : "It may not hold underscores."),
    { code: "invalid_name" },
  );
}

/** The module that owns a dotted name: its first segment. */
export function moduleOf(name: string): string | undefined {
  const dot = name.indexOf(".");
  return dot === -1 ? undefined : name.slice(0, dot);
}

/** The form of a name in MCP and function calling, where dots are not allowed. */
export function wireName(name: string): string {
  return name.replaceAll(".", "_");
}

const DEFAULT_PROVIDER = "replicate";
/** The colon in `owner/name:version` comes after a slash, so it does not end a provider's name. */
const WITH_PROVIDER = /^([A-Za-z][\w.-]*):(?!\/\/)(.+)$/;

/** True of `owner/name`, `deployments/owner/name` and `provider:model`. No agent's name holds a slash or a colon. */
export function isModelReference(target: string): boolean {
  return target.includes("/") || WITH_PROVIDER.test(target);
}

/** Reads `provider:model`. A name without a provider is Replicate's. */
export function parseModel(name: string): { provider: string; model: string } {
  const [, provider = DEFAULT_PROVIDER, model = name] = WITH_PROVIDER.exec(name) ?? [];
  return { provider, model };
}

/** The shortest name that `parseModel` reads as this model. */
export function modelName(provider: string, model: string): string {
  return provider === DEFAULT_PROVIDER && !WITH_PROVIDER.test(model) ? model : `${provider}:${model}`;
}
