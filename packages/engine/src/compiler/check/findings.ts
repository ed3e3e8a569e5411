import { DefinitionError, InputError, type JsonSchema } from "@replicate-agent/core";
import { isExpected } from "../../values/errors.js";
import { BadInput } from "../../values/schema/conform.js";
import { Secrets } from "../../values/secrets.js";
import { describeLocation, type SourceLocation } from "../../workflow/source-location.js";
import type { Target } from "../target.js";

/** Whether a run will come to a part of the workflow. */
export type Reach = "surely" | "perhaps" | "never";

/** These errors are mistakes on any path through the workflow, so a condition does not turn them into warnings. */
const ALWAYS_WRONG = [
  "unknown_input",
  "unknown_step",
  "unreadable_file",
  "path_not_allowed",
  "file_too_large",
  "unpriced",
  "stray_hole",
  "unset_secret",
  "bad_save_as",
  "missing_program",
];

/** What the check has learnt so far. */
export class Findings {
  readonly warnings: Set<string> = new Set();
  /** The warnings without their locations, so that a run does not repeat them as notices. */
  readonly seenNotices: Set<string> = new Set();
  /** Searches for secrets that are still under way. Until they end, no message may be shown. */
  readonly searches: Promise<void>[] = [];
  /** The checks of tools, which may take time, and are made once the whole workflow has been followed. */
  readonly toolChecks: (() => Promise<void>)[] = [];
  /** The names under which results will surely be saved, by a key that two files share only if they would collide. */
  readonly savedNames: Map<string, { readonly step: string; readonly name: string }> = new Map();
  /** The calls that a budget cannot be kept for. They are all named together, once the whole workflow has been followed. */
  readonly unpriced: Target[] = [];

  private readonly properties = new Map<string, JsonSchema>();
  private readonly required = new Set<string>();

  /** @param withLocations Whether error messages start with their location in the definitions. */
  constructor(
    readonly secrets: Secrets = new Secrets(),
    private readonly withLocations: boolean = true,
  ) {}

  /** The input that the workflow needs, as far as the check could tell. */
  get inputSchema(): JsonSchema {
    return { type: "object", properties: Object.fromEntries(this.properties), required: [...this.required] };
  }

  needsInput(key: string, schema: JsonSchema | undefined, required: boolean): void {
    this.properties.set(key, { ...schema, ...this.properties.get(key) });
    if (required) this.required.add(key);
  }

  warn(location: SourceLocation, message: string, ...parts: string[]): void {
    this.seenNotices.add(message);
    this.warnings.add(`${describeLocation(location, ...parts)}: ${message}`);
  }

  /** Throws `error` with its location, or only warns of it if the run may never reach that location. */
  problem(error: unknown, location: SourceLocation, reach: Reach, parts: readonly string[]): void {
    if (!isExpected(error)) throw error;
    // An unset secret matters even in a finished step, whose stored result is found by a key that reads the secret.
    if (reach === "never" && error.code !== "unset_secret") return;
    if (reach === "perhaps" && !ALWAYS_WRONG.includes(error.code)) {
      this.warn(location, `${error.message} It will fail if it is reached.`, ...parts);
      return;
    }
    const message = this.withLocations
      ? `${describeLocation(location, ...parts)}: ${error.message}`
      : error.message;
    const Kind = error instanceof InputError ? InputError : DefinitionError;
    throw new Kind(message, { code: error.code });
  }

  /** Like `problem`, pointing at the line that set the input which `error` is about. */
  inputProblem(error: unknown, target: Target, reach: Reach, input?: string): void {
    const name = error instanceof BadInput ? error.input : input;
    const { agent, prefix, location } = target;
    const parts = [`${prefix}input_map.${name}`, `${prefix}with.${name}`, prefix ? "fallback" : "agent"];
    const mapped = target.mapping.inputs.some((candidate) => candidate.name === name);
    if (!mapped && name !== undefined && Object.hasOwn(agent.defaults ?? {}, name)) {
      this.problem(error, { label: `agent "${agent.safeName}"`, origin: agent.origin }, reach, [
        `defaults.${name}`,
      ]);
    } else if (target.borrowsMapping && error instanceof BadInput && error.code === "unknown_input") {
      this.problem(new InputError(error.message, { code: "type_mismatch" }), location, reach, parts);
    } else this.problem(error, location, reach, parts);
  }
}
