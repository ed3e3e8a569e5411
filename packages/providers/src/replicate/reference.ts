import { ProviderError } from "@replicate-agent/core";

/** `owner/name`, `owner/name:version` or `deployments/owner/name`. */
export interface Reference {
  /** `owner/name`, which is safe in a URL path. */
  readonly name: string;
  readonly version: string | undefined;
  readonly deployment: boolean;
}

const REFERENCE = /^(deployments\/)?(\w[\w.-]*\/\w[\w.-]*)(?::(\w+))?$/;

export function parseReference(model: string): Reference {
  const [, prefix, name, version] = REFERENCE.exec(model) ?? [];
  if (name !== undefined && !(prefix && version)) return { name, version, deployment: prefix !== undefined };
  throw new ProviderError(
    `"${model}" is not a Replicate model. Write owner/name, owner/name:version or deployments/owner/name.`,
    { code: "unknown_model" },
  );
}
