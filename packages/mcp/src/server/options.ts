import type { Writable } from "node:stream";
import type { AgentRegistry, Json, Runtime, ToolRegistry, WorkflowRegistry } from "@replicate-agent/engine";

export type CommandFor = (verb: "approve" | "reject" | "resume" | "show", id: string) => string;

interface CommonOptions {
  /** The runtime's store keeps the runs of all calls, and the runtime's budget covers all of them together. */
  readonly runtime: Runtime;
  /** The runtime's registries, if they are not the default ones. */
  readonly agents?: AgentRegistry;
  readonly tools?: ToolRegistry;
  readonly workflows?: WorkflowRegistry;
  /** Seconds after which a call that is still running returns its run id. Default 45. */
  readonly wait?: number;
  /** The folders in which arguments may name files. Default: none. */
  readonly allowDirs?: readonly string[];
  /** Seconds for one attempt at any model call, after which its job is canceled. */
  readonly timeout?: number;
  /** Whether to reuse earlier runs' answers to the same calls. */
  readonly cache?: boolean;
  /** Notes to keep with each run. */
  readonly context?: Readonly<Record<string, Json>>;
  /** Returns the command with which a person applies `verb` to a run. Default: `replicate-agent runs VERB ID`. */
  readonly commandFor?: CommandFor;
  /** Receives notices for the person who runs the server. */
  readonly onNotice?: (message: string) => void;
  /**
   * Called once as the server closes, with the ids of the runs that have calls in flight, if there are any. It should
   * start a process that outlives this one and calls `runtime.collect()` on each run. That call is refused until this
   * process has released the run. If `handOver` is absent or fails, a server whose stdio client has left collects the
   * jobs itself.
   */
  readonly handOver?: (ids: readonly string[]) => void | Promise<void>;
}

export interface StdioOptions extends CommonOptions {
  readonly transport?: "stdio";
  /** Where the protocol is written. Default: `process.stdout`, to which nothing else may then write. */
  readonly stdout?: Writable;
}

export interface HttpOptions extends CommonOptions {
  readonly transport: "http";
  /** Default 127.0.0.1. Any address but loopback needs `token`. */
  readonly host?: string;
  /** Default 8765. With 0 the system picks one. */
  readonly port?: number;
  /** The bearer token that every request must carry. */
  readonly token?: string;
}

export type ServeOptions = StdioOptions | HttpOptions;

export interface Serving {
  /** The endpoint, over HTTP. */
  readonly url?: string;
  /** Resolves after `stop()`, or once the stdio client has left and its calls in flight have ended or been handed over. */
  readonly done: Promise<void>;
  /**
   * Pauses the runs and leaves their jobs running, for `handOver`, `runs_wait` or a resume to collect. Tools, handlers
   * and calls on providers without jobs finish first, since they cannot be collected later.
   */
  stop(): Promise<void>;
}
