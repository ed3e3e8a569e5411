import { createHash } from "node:crypto";
import { compileInputCheck, type InputCheck } from "./input-check.js";
import type { StandInModel } from "./model.js";

export interface Version {
  id: string;
  model: StandInModel;
  official: boolean;
  createdAt: number;
  checkInput: InputCheck;
}

/** The published models, their versions, and the deployments that run them. */
export class Catalog {
  readonly #byModel = new Map<string, Version[]>();
  readonly #byId = new Map<string, Version>();
  readonly #deployments: Map<string, string>;

  constructor(deployments: Record<string, string>) {
    this.#deployments = new Map(Object.entries(deployments));
  }

  publish(model: StandInModel, createdAt: number): void {
    const earlier = this.versions(model.name);
    const id = model.version ?? createHash("sha256").update(`${model.name}:${earlier.length}`).digest("hex");
    if (!/^[\w.-]+\/[\w.-]+$/.test(model.name)) {
      throw new TypeError(`A model's name must be "owner/name", not "${model.name}"`);
    }
    if (!/^[0-9a-f]{64}$/.test(id)) {
      throw new TypeError(`The version of ${model.name} must be 64 hex digits, not "${id}"`);
    }
    const official = model.official ?? true;
    const version = { id, model, official, createdAt, checkInput: compileInputCheck(model.schemas) };
    this.#byModel.set(model.name, [version, ...earlier]);
    this.#byId.set(id, version);
  }

  /** Newest first. */
  versions(model: string): readonly Version[] {
    return this.#byModel.get(model) ?? [];
  }

  /** The latest version of each model. */
  models(): Version[] {
    return [...this.#byModel.values()].flatMap((versions) => versions.slice(0, 1));
  }

  latest(model: string): Version | undefined {
    return this.versions(model)[0];
  }

  /** Finds `owner/name:id`, a bare id, or the `owner/name` of an official model. */
  resolve(reference: string): Version | undefined {
    const [model = "", id] = reference.split(":");
    if (id !== undefined) return this.versions(model).find((version) => version.id === id);
    const latest = this.latest(model);
    return latest?.official ? latest : this.#byId.get(reference);
  }

  /** A deployment always runs the latest version of its model. */
  deployed(deployment: string): Version | undefined {
    return this.latest(this.#deployments.get(deployment) ?? "");
  }
}
