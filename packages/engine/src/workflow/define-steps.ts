import type { OptionRule } from "@replicate-agent/core";
import {
  assertOptions,
  compact,
  DefinitionError,
  didYouMean,
  isPlainObject,
  mapLeaves,
  rules,
  toJsonSchema,
} from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { leavesFolder } from "../values/file-names.js";
import { CALL_OPTIONS, EDGE_OPTIONS, STEP_OPTIONS } from "./common-options.js";
import type { KindName, StepDeclaration, StepLike } from "./declaration.js";
import { declarationOf, FALLBACK_KINDS } from "./declaration.js";
import { compileExpression, compileMapping, compileTemplate } from "./expressions.js";
import type { Action, CallSpec, ChildGraph, Edge, Graph, Step } from "./graph.js";
import { chainOf } from "./graph.js";
import { bindings, kindNames, optionsOfKinds } from "./kind.js";
import type { Option, OptionPath, Options, OptionType } from "./options.js";
import { mapOption, ruleOf, rulesOf, snakeCase } from "./options.js";
import type { SourceLocation } from "./source-location.js";
import { at, describeLocation, edgeLocation, stepLocation } from "./source-location.js";
import { StepIds } from "./step-ids.js";

const OTHER_STEP_RULES: Record<"fallback" | "role" | "origin", OptionRule> = {
  fallback: ["an agent, a model or a step", (value) => isText(value) || isPlainObject(value)],
  role: rules.text,
  origin: rules.object,
};

/** Checks the options of steps and the syntax of their expressions. Names are resolved later, by the planner. */
export function defineSteps(steps: readonly StepLike[], ids: StepIds = new StepIds()): Step[] {
  ids.reserve(steps);
  return steps.map((step) => defineStep(declarationOf(step), ids));
}

export function defineEdge(edge: Edge): Edge {
  const location = edgeLocation(edge);
  const ends = { from: rules.text, to: rules.text, origin: rules.object };
  assertOptions(describeLocation(location), edge, { ...ends, ...rulesOf(EDGE_OPTIONS) });
  assertSyntax("condition", edge.condition, location, "condition");
  return compact(edge);
}

function defineStep(declaration: StepDeclaration, ids: StepIds): Step {
  const { condition, transform, fallback, role, saveAs, streaming, origin } = declaration;
  const label = declaration.id ? `step "${declaration.id}"` : "a step";
  const kind = kindOf(declaration, { label, origin }, kindNames());
  const id = declaration.id ?? ids.next(nameOfAction(kind, declaration));
  const location = stepLocation({ id, origin });

  assertKeys(location, declaration, kind, { ...rulesOf(STEP_OPTIONS), ...OTHER_STEP_RULES });
  assertSyntax("condition", condition, location, "condition");
  if (saveAs !== undefined) assertSaveAs(saveAs, location);
  const own = defineCall(declaration, kind, location, "", ids);
  const hasDefaultId = declaration.id === undefined;
  const step = compact({ id, hasDefaultId, ...own, condition, transform, role, saveAs, streaming, origin });
  if (fallback === undefined) return step;

  const declared = declarationOf(fallback);
  const fallbackLocation = { label: `fallback of step "${id}"`, origin };
  const fallbackKind = kindOf(declared, fallbackLocation, FALLBACK_KINDS);
  assertKeys(fallbackLocation, declared, fallbackKind, {});
  return { ...step, fallback: defineCall(declared, fallbackKind, location, "fallback.", ids) };
}

/** A step's kind is the one key that it has among the names of the kinds. */
function kindOf(
  declaration: StepDeclaration,
  location: SourceLocation,
  allowed: readonly KindName[],
): KindName {
  const kinds = kindNames().filter((kind) => declaration[kind] !== undefined);
  const [kind] = kinds;
  if (kind && kinds.length === 1 && allowed.includes(kind)) return kind;

  const found = kind ? `, but has ${kinds.join(" and ")}` : "";
  const hints = kind ? [] : Object.keys(declaration).map((key) => didYouMean(key, allowed));
  throw invalidOption(
    `${describeLocation(location)} needs exactly one of ${allowed.join(", ")}${found}.${hints.find(Boolean) ?? ""}`,
  );
}

function nameOfAction(kind: KindName, options: object): string {
  const { options: schema, nameOf } = bindings().kinds[kind];
  // A step gets its id before its options are checked, so that the error about them can name the step.
  const isWellFormed = ruleOf((schema as Options)[kind] as Option)[1](Reflect.get(options, kind));
  return nameOf && isWellFormed ? String(nameOf(options)) : kind;
}

/** Checks a step's keys. An option of another kind of step gets its own error, which says that it does nothing here. */
function assertKeys(
  location: SourceLocation,
  declaration: StepDeclaration,
  kind: KindName,
  stepRules: Record<string, OptionRule>,
): void {
  const { options, settings } = bindings().kinds[kind];
  const callOptions = Object.fromEntries(settings.map((key) => [key, CALL_OPTIONS[key]]));
  const known = { ...rulesOf({ ...options, ...callOptions }), ...stepRules };
  const given = compact(declaration);

  const misplaced = Object.keys(given).find(
    (key) => !(key in known) && (key in CALL_OPTIONS || key in optionsOfKinds()),
  );
  if (misplaced !== undefined) {
    const written = location.origin ? snakeCase(misplaced) : misplaced;
    throw invalidOption(
      `${describeLocation(location, written)}: ${written} does nothing on a step of the kind "${kind}".`,
    );
  }
  assertOptions(describeLocation(location), given, known);
}

/** @param prefix Where the options are in the step, for the line numbers of errors. */
function defineCall(
  declaration: StepDeclaration,
  kind: KindName,
  location: SourceLocation,
  prefix: string,
  ids: StepIds,
): CallSpec {
  const { inputMap, outputSchema, allowEmpty, retries, retryDelay, timeout, estimatedCost, cache } =
    declaration;
  compileMapping(declaration, location, prefix);

  return compact({
    action: defineAction(declaration, kind, location, ids),
    // These are copies, so that what the caller does with its objects afterwards changes no run.
    inputMap: inputMap && { ...inputMap },
    with: mapLeaves(declaration.with, (leaf) => leaf) as CallSpec["with"],
    outputSchema: outputSchema && toJsonSchema(outputSchema, `${describeLocation(location)}: outputSchema`),
    allowEmpty,
    retries,
    retryDelay,
    timeout,
    estimatedCost,
    cache,
  });
}

/** Checks the options that belong to the kind, at every depth, and turns each list of steps into a graph. */
function defineAction(
  declaration: StepDeclaration,
  kind: KindName,
  location: SourceLocation,
  ids: StepIds,
): Action {
  const syntax = bindings().kinds[kind];
  const children: ChildGraph[] = [];

  const define = (type: OptionType, value: unknown, path: OptionPath): unknown => {
    if (type.form === "fields") assertFields(type.fields, value as object, kind, location, path);
    if (type.form !== "steps") {
      assertSyntax(type.form, value, location, partOf(path));
      return value;
    }

    const steps = (value as StepLike[]).map((step) => defineStep(declarationOf(step), ids));
    const graph: Graph = type.shape === "sequence" ? chainOf(steps) : { shape: "dag", steps, edges: [] };
    // Steps at `kind.NAME.steps` are named by their key.
    children.push({ ...graph, name: path.length > 2 ? String(path.at(-2)) : undefined });
    return graph;
  };

  const own = Object.fromEntries(Object.entries(declaration).filter(([key]) => key in syntax.options));
  const options = mapOption({ form: "fields", fields: syntax.options }, own, define) as object;
  syntax.validate?.(options, location);
  return { kind, name: nameOfAction(kind, options), options, children, drawing: syntax.draw(options) };
}

function assertFields(
  fields: Options,
  given: object,
  kind: KindName,
  location: SourceLocation,
  path: OptionPath,
): void {
  const where = describeLocation(location, partOf(path));
  assertOptions(path.length > 0 ? `${where}, ${path.join(".")}` : where, given, rulesOf(fields));

  for (const [key, option] of Object.entries(fields)) {
    if (!option.required || Reflect.get(given, key) !== undefined) continue;
    const owner = path.length > 1 ? path.join(".") : `a ${kind}`;
    throw invalidOption(`${where}: ${owner} needs ${key}, as ${ruleOf(option)[0]}.`);
  }
}

function assertSyntax(
  form: OptionType["form"],
  value: unknown,
  location: SourceLocation,
  part: string,
): void {
  if (!isText(value)) return;
  if (form === "template") at(location, part, () => compileTemplate(value));
  if (form === "expression" || form === "condition") at(location, part, () => compileExpression(value));
}

/** Refuses a name that leads out of its folder whatever its expressions give. */
function assertSaveAs(saveAs: string, location: SourceLocation): void {
  const { parts } = at(location, "save_as", () => compileTemplate(saveAs));
  if (!leavesFolder(parts.map((part) => (isText(part) ? part : "name")).join(""))) return;
  throw invalidOption(
    `${describeLocation(location, "save_as")}: save_as is a name inside the folder of results, so it cannot be an absolute path or contain "..".`,
  );
}

/** A step's origin has the lines of its first three levels of keys. */
function partOf(path: OptionPath): string {
  return path.slice(0, 3).join(".");
}

export function invalidOption(message: string): DefinitionError {
  return new DefinitionError(message, { code: "invalid_option" });
}
