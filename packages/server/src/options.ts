import type { Json, OptionRule, Runtime } from "@replicate-agent/engine";
import { rules } from "@replicate-agent/engine";

export interface ApiOptions {
  /** The API serves the runs in this runtime's store, and its registered workflows. Its budget covers all of them. */
  readonly runtime: Runtime;
  /** The token that every request must carry. Default: `REPLICATE_AGENT_TOKEN`, else a random one. */
  readonly token?: string;
  /** The names by which the server is reached, besides those of loopback, such as `["studio.example.com"]`. */
  readonly hosts?: readonly string[];
  /** The path at which the API is mounted. Default: `/api`. */
  readonly basePath?: string;
  /** The folder of the studio's pages, from `@replicate-agent/studio`. They are served at `/`, beside the API. */
  readonly pages?: string;
  /** The size of the largest upload. Default: 2 GiB. */
  readonly maxUploadBytes?: number;
  /** Seconds for one attempt at any model call, after which its job is canceled. */
  readonly timeout?: number;
  /** Whether to reuse earlier runs' answers to the same calls. */
  readonly cache?: boolean;
  /** Notes to keep with each run. The API never shows them. */
  readonly context?: Json;
  /** Gives the error that kept the latest edit of the definitions from being loaded, for `GET /workflows` to show. */
  readonly definitionsError?: () => unknown;
  /** It is told of each error that no caller has caused. Default: a warning of the process. */
  readonly onError?: (error: unknown, run?: string) => void;
}

export interface ServeApiOptions extends ApiOptions {
  /** Default: 127.0.0.1. */
  readonly host?: string;
  /** Default: 8766. With 0 the system picks one. */
  readonly port?: number;
  /** Receives notices for the person who runs the server, such as which runs it has recovered. */
  readonly onNotice?: (message: string) => void;
}

export const API_RULES: Record<keyof ApiOptions, OptionRule> = {
  runtime: [
    "a runtime, from createRuntime()",
    (runtime) => typeof (runtime as Runtime)?.start === "function",
  ],
  token: ["a string with no spaces", (token) => typeof token === "string" && /^[!-~]+$/.test(token)],
  hosts: rules.texts,
  basePath: ['a path such as "/api"', (path) => typeof path === "string" && /^(\/[\w.-]+)+$/.test(path)],
  pages: rules.text,
  maxUploadBytes: rules.positive,
  timeout: rules.timeout,
  cache: rules.flag,
  context: rules.any,
  definitionsError: rules.function,
  onError: rules.function,
};

export const SERVE_RULES: Record<keyof ServeApiOptions, OptionRule> = {
  ...API_RULES,
  host: rules.text,
  port: rules.count,
  onNotice: rules.function,
};
