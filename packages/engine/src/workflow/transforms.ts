import {
  DefinitionError,
  didYouMean,
  InputError,
  isRecord,
  shared,
  type Untyped,
} from "@replicate-agent/core";
import { pinSource } from "../values/pinned-sources.js";
import { describeValue } from "../values/text.js";

export type TransformFunction = (value: Untyped) => unknown;

/** `explain` adds to the reason that a skipped step shows. */
export type ConditionFunction = (value: Untyped, explain: (reason: string) => void) => unknown;

const TRANSFORMS: Readonly<Record<string, TransformFunction>> = {
  passthrough,
  extract_prompt: pinSource("extractPrompt", extractPrompt),
};
const CONDITIONS: Readonly<Record<string, ConditionFunction>> = {
  always: () => true,
  quality_above_0_7: qualityAbove07,
};
/** This map is shared between copies of the package, because the default registry may hold another copy's built-ins. */
const BUILT_IN_NAMES = shared("built-in-hooks", () => new Map<unknown, string>());
for (const [name, hook] of Object.entries({ ...TRANSFORMS, ...CONDITIONS })) BUILT_IN_NAMES.set(hook, name);

/** Gives functions the names by which YAML refers to them. */
export class TransformRegistry {
  private transforms = new Map(Object.entries(TRANSFORMS));
  private conditions = new Map(Object.entries(CONDITIONS));

  registerTransform(name: string, transform: TransformFunction): this {
    assertEntry("transform", name, transform);
    this.transforms.set(name, transform);
    return this;
  }

  registerCondition(name: string, condition: ConditionFunction): this {
    assertEntry("condition", name, condition);
    this.conditions.set(name, condition);
    return this;
  }

  /** Makes this registry hold what the other holds. */
  replaceWith(other: TransformRegistry): void {
    this.transforms = new Map(other.transforms);
    this.conditions = new Map(other.conditions);
  }

  /** An unknown name is an error with a suggestion. */
  requireTransform(name: string): TransformFunction {
    const transform = this.transforms.get(name);
    if (transform) return transform;
    const hint = didYouMean(name, this.transforms.keys()) || " Register it with registerTransform().";
    throw new DefinitionError(`Unknown transform "${name}".${hint}`, { code: "unknown_transform" });
  }

  getCondition(name: string): ConditionFunction | undefined {
    return this.conditions.get(name);
  }

  /** Every registered transform and condition. */
  list(): (TransformFunction | ConditionFunction)[] {
    return [...this.transforms.values(), ...this.conditions.values()];
  }

  conditionNames(): string[] {
    return [...this.conditions.keys()];
  }
}

export const defaultTransformRegistry: TransformRegistry = shared(
  "transforms",
  () => new TransformRegistry(),
);

export function registerTransform(name: string, transform: TransformFunction): void {
  defaultTransformRegistry.registerTransform(name, transform);
}

export function registerCondition(name: string, condition: ConditionFunction): void {
  defaultTransformRegistry.registerCondition(name, condition);
}

function assertEntry(kind: string, name: string, entry: unknown): void {
  if (/^[A-Za-z_]\w*$/.test(name) && typeof entry === "function") return;
  throw new DefinitionError(
    `Cannot register the ${kind} "${name}": it takes a function, and a name of letters, digits and "_".`,
    { code: "invalid_name" },
  );
}

/** Gives the name of a built-in transform or condition. Built-ins are free and safe to call during the check. */
export function builtInName(hook: unknown): string | undefined {
  return BUILT_IN_NAMES.get(hook);
}

function passthrough(value: unknown): unknown {
  return value;
}

function extractPrompt(value: unknown): { prompt: string } {
  const prompt = isRecord(value) ? value.prompt : value;
  if (typeof prompt === "string") return { prompt };
  throw new InputError(
    `extract_prompt needs text, or an object with a "prompt", but got ${describeValue(value)}.`,
    {
      code: "type_mismatch",
    },
  );
}

function qualityAbove07(value: unknown, explain: (reason: string) => void): boolean {
  const quality = isRecord(value) ? [value.quality, value.score].find(Number.isFinite) : undefined;
  explain(
    quality === undefined
      ? `the value is ${describeValue(value)}, with no numeric "quality" or "score"`
      : `it is ${quality}`,
  );
  return typeof quality === "number" && quality > 0.7;
}
