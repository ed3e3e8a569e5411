import type { Json } from "@replicate-agent/core";

// These shapes are stored, like those in `records.ts`.

/** What a person has changed for one take. */
export interface TakeChanges {
  /** The inputs to replace, by name. */
  readonly set?: Readonly<Record<string, Json>> | undefined;
  readonly note?: string | undefined;
  /** The inputs came from someone who may not read this machine's files, so none of their texts is a path. */
  readonly noPaths?: boolean | undefined;
}

/** Asks for a new take of some steps, or for an earlier one. Each step acts on it when a pass next reaches the step. */
export interface TakeRequested extends TakeChanges {
  readonly type: "take.requested";
  /** The id of the request. A repeat that carries a request on has the same id. */
  readonly request: string;
  /** A hash of what was asked, by which a repeat is recognised. */
  readonly asked?: string;
  /** The paths of the steps. */
  readonly steps: readonly string[];
  /** The number of the earlier take to go back to. */
  readonly use?: number;
  /** The paths of the steps whose results depend on those steps. */
  readonly outdates?: readonly string[];
  /** The pass is for this request only, so it does not retry the other members of a group that have failed. */
  readonly alone?: boolean;
}

/** A take that was asked for. Its id is part of its step's key, so it shares no result or call with another take. */
export interface Retake extends TakeChanges {
  readonly id: string;
  /** What the step reads as `take.number`. */
  readonly number: number;
  /** A hash of each of the step's inputs before the changes, by name. */
  readonly inputs: Readonly<Record<string, string>>;
}

/** Says which take a step has for as long as its definition and the values that it reads give these keys. */
export interface TakeChosen {
  readonly type: "take.chosen";
  readonly step: string;
  readonly keys: readonly string[];
  /** A hash of the step's agent and inputs, by which the choice is found when an edit has changed the keys. */
  readonly fingerprint: string;
  /** Without it, the step has the take that its keys alone give. */
  readonly retake?: Retake | undefined;
  /** The earlier take that the step goes back to, and the key under which it is now replayed. */
  readonly use?: { readonly take: number; readonly key: string };
}
