import { type Provider, registeredProviders } from "@replicate-agent/engine";
import type { DefinitionsHost } from "../host.js";

/** The providers that every project has. The definitions may declare their own in place of any but Replicate. */
export async function builtInProviders(host: DefinitionsHost): Promise<Provider[]> {
  const [replicate, others = []] = await Promise.all([host.replicate(), host.otherProviders?.()]);
  const declared = new Set(registeredProviders().map(({ name }) => name));
  return [replicate, ...others.filter(({ name }) => !declared.has(name))];
}
