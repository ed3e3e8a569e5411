import type { ModelInfo, RunRequest } from "@replicate-agent/core";
import type { Tariff } from "../token-prices/tariff.js";
import type { BaseCall, ByProvider, SdkModel } from "./spec.js";

/** One model object, behind the two operations that every kind of model has. */
export interface Adapter {
  readonly model: SdkModel;
  /** Whether its calls report the tokens that a tariff applies to. */
  readonly countsTokens: boolean;
  describe(tariff: Tariff | undefined): Promise<Omit<ModelInfo, "model">>;
  /** Makes one call, and lets the SDK's errors through. */
  run(request: RunRequest, tariff: Tariff | undefined): Promise<unknown>;
}

export function baseCall({ input, signal }: RunRequest): BaseCall {
  return { providerOptions: (input.provider_options ?? {}) as ByProvider, abortSignal: signal };
}
