import { ProviderError } from "@replicate-agent/core";

const ENDPOINT = /^\w[\w.-]*(\/\w[\w.-]*)+$/;
/** These prefixes come before the owner and the app. */
const NAMESPACES = ["workflows", "comfy"];

/** A submitted request. It is journalled as the job's handle. */
export type Job = {
  readonly id: string;
  readonly endpoint: string;
  /** About when it was submitted, in milliseconds since the epoch by fal's clock. */
  readonly sentAt: number;
};

/** An id that passes is safe in a URL's path. */
export function assertEndpoint(model: string): void {
  if (ENDPOINT.test(model)) return;
  throw new ProviderError(`"${model}" is not a fal endpoint. Write its id, such as fal-ai/flux/schnell.`, {
    code: "unknown_model",
  });
}

/** A request is submitted to its endpoint's whole id, but is then found under the owner and the app alone. */
export function requestPath({ id, endpoint }: Pick<Job, "id" | "endpoint">): string {
  const segments = endpoint.split("/");
  const app = segments.slice(0, NAMESPACES.includes(segments[0] as string) ? 3 : 2).join("/");
  return `/${app}/requests/${encodeURIComponent(id)}`;
}
