import type { RunEvent } from "@replicate-agent/engine";
import type { ClientRequest } from "./client-request.js";

/** Some clients restart their timer at each notification. */
const HEARTBEAT_MS = 10_000;

export interface Progress {
  readonly onEvent: (event: RunEvent) => void;
  stop(): void;
}

/** Tells a client that asked for progress what the run is doing. There is no total, since loops and lists have none. */
export function reportProgress({ context: { mcpReq } }: ClientRequest): Progress {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return { onEvent() {}, stop() {} };
  let progress = 0;
  let message = "Waiting";
  const send = (): void => {
    progress += 1;
    mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress, message } })
      .catch(() => {});
  };
  const heartbeat = setInterval(send, HEARTBEAT_MS);
  return {
    onEvent(event) {
      const description = describe(event);
      if (description === undefined) return;
      message = description;
      send();
    },
    stop: () => clearInterval(heartbeat),
  };
}

function describe(event: RunEvent): string | undefined {
  switch (event.type) {
    case "run.started":
      return `Run ${event.run} ${event.resumed ? "resumed" : "started"}`;
    case "step.started":
      return `${event.step}: running`;
    case "step.retrying":
      return `${event.step}: trying again with ${event.agent}`;
    default:
      return undefined;
  }
}
