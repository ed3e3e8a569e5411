import type { CallOptions, KindName, KindOptions } from "./declaration.js";
import type { Drawing, Graph, WorkflowDefinition } from "./graph.js";
import type { OptionPath, Options } from "./options.js";
import { mapOption } from "./options.js";
import type { RunOptions } from "./running/options.js";
import type { RunResult } from "./running/result.js";
import type { SourceLocation } from "./source-location.js";

/** A kind's own options once they are checked, with a graph in place of each list of steps. */
export type DefinedOptions<Kind extends KindName> = KindOptions<Graph>[Kind];

/** The part of a kind of step that says how it is written and drawn. */
export interface KindSyntax<Own extends object = object> {
  readonly options: Options<keyof Own>;
  /** The call options that do something on this kind. The others are refused. */
  readonly settings: readonly (keyof CallOptions)[];
  /** The name of what the step calls, which is also its default id. Without this, it is the name of the kind. */
  nameOf?(options: Own): string;
  /** Refuses options that are each well formed but do not fit together. */
  validate?(options: Own, location: SourceLocation): void;
  draw(options: Own): Drawing;
}

/** What the builders need from the layers that run workflows, which this layer may not import. */
export interface BuilderBindings {
  readonly kinds: Readonly<Record<KindName, KindSyntax>>;
  run(workflow: WorkflowDefinition, input: unknown, options: RunOptions | undefined): Promise<RunResult>;
}

let bound: BuilderBindings | undefined;

/** The package's entry point calls this once, before any builder can be used. */
export function bindBuilders(given: BuilderBindings): void {
  bound = given;
}

export function bindings(): BuilderBindings {
  if (!bound) throw new Error("The builders were imported without the engine's entry point.");
  return bound;
}

/** The own options of these kinds together. By default, those of all kinds. */
export function optionsOfKinds(names: readonly KindName[] = kindNames()): Options {
  return Object.assign({}, ...names.map((name) => bindings().kinds[name].options));
}

export function kindNames(): KindName[] {
  return Object.keys(bindings().kinds) as KindName[];
}

/** Copies a declaration, with each list of steps that is directly inside it replaced by what `change` gives. */
export function mapNestedSteps<Declared extends object>(
  declaration: Declared,
  change: (steps: never[], path: OptionPath) => unknown,
): Declared {
  return mapOption({ form: "fields", fields: optionsOfKinds() }, declaration, (type, value, path) =>
    type.form === "steps" && Array.isArray(value) ? change(value as never[], path) : value,
  ) as Declared;
}
