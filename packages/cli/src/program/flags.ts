import type { StoredRun } from "@replicate-agent/engine";
import { InvalidArgumentError, Option } from "commander";

/** Every flag, as parsed. Each command accepts some of them. */
export interface Flags {
  readonly workflowsFile?: readonly string[];
  readonly stateDir?: string;
  readonly temporal?: string;
  readonly input?: string;
  readonly json?: boolean;
  readonly offline?: boolean;
  readonly out?: string;
  readonly timeout?: number;
  readonly budget?: number;
  readonly maxCalls?: number;
  readonly provider?: string;
  readonly cache?: boolean;
  readonly concurrency?: number;
  readonly checkpointDir?: string;
  readonly resumeFrom?: number;
  readonly new?: boolean;
  readonly adopt?: string;
  readonly buyAgain?: boolean;
  readonly discardFiles?: boolean;
  readonly key?: string;
  readonly encoding?: string;
  readonly redo?: string;
  readonly limit?: number;
  readonly only?: readonly string[];
  readonly step?: string;
  readonly full?: boolean;
  readonly question?: string;
  readonly pick?: number;
  readonly all?: boolean;
  readonly note?: string;
  readonly set?: Readonly<Record<string, string>>;
  readonly take?: number;
  readonly batch?: string;
  readonly olderThan?: number;
  readonly unfinished?: boolean;
  readonly dryRun?: boolean;
  readonly transport?: "stdio" | "http";
  readonly host?: string;
  readonly port?: number;
  readonly allowDir?: readonly string[];
  readonly wait?: number;
  readonly idempotencyKey?: string;
  readonly label?: Readonly<Record<string, string>>;
  readonly status?: readonly StoredRun["status"][];
  readonly workflow?: string;
  readonly by?: string;
  readonly allowHost?: readonly string[];
  readonly open?: boolean;
}

const STATUSES: readonly StoredRun["status"][] = [
  "running",
  "succeeded",
  "failed",
  "paused",
  "canceled",
  "interrupted",
];

const dollars = number("an amount of US dollars, such as 2.50");
const port = number("a port, from 0 to 65535", (value) => Number.isInteger(value) && value <= 65_535);
const positive = number("a whole number, 1 or more", (count) => Number.isSafeInteger(count) && count >= 1);

export const OPTIONS: Record<keyof Flags, Option> = {
  workflowsFile: new Option(
    "--workflows-file <file>",
    "YAML, JSON, TS or JS definitions; repeatable (default: replicate-agent.yaml and replicate-agent.config.ts)",
  ).argParser((file, earlier: string[] = []) => [...earlier, path(file)]),
  stateDir: new Option(
    "--state-dir <dir>",
    "where runs are kept (default: .replicate-agent beside the first workflows file)",
  ).argParser(path),
  temporal: new Option(
    "--temporal <address>",
    "use the workers of the Temporal server at host:port; --state-dir is then where their folder is mounted",
  ).argParser(address),
  input: new Option("--input <json>", "the input: JSON, @file, or - for standard input"),
  json: new Option("--json", "print JSON; for a run, one event a line"),
  offline: new Option("--offline", "use no model: no token, no network, no cost"),
  out: new Option("--out <dir>", "copy the result's files here").argParser(path),
  timeout: new Option("--timeout <seconds>", "cancel a model call that takes longer").argParser(
    number("a number of seconds above 0", (seconds) => seconds > 0),
  ),
  budget: new Option(
    "--budget <usd>",
    "the most that the whole run, or all of a server's runs, may cost",
  ).argParser(dollars),
  maxCalls: new Option(
    "--max-calls <n>",
    "the most paid calls that may be made in all; it needs no prices",
  ).argParser(number("a whole number, 0 or more", Number.isSafeInteger)),
  provider: new Option("--provider <name>", "search only this provider"),
  cache: new Option("--cache", "reuse earlier runs' answers to the same calls"),
  concurrency: new Option("--concurrency <n>", "model calls in flight at once (default: 32)").argParser(
    positive,
  ),
  checkpointDir: new Option("--checkpoint-dir <dir>", "write a checkpoint here after each step").argParser(
    path,
  ),
  resumeFrom: new Option(
    "--resume-from <n>",
    "restore the steps before n, counted from 0, from --checkpoint-dir",
  ).argParser(number("a whole number, 0 or more", Number.isSafeInteger)),
  new: new Option("--new", "start anew, and do not carry on what the same command left"),
  adopt: new Option("--adopt <job>", "take this job for a request whose reply was lost"),
  buyAgain: new Option("--buy-again", "pay again for a job that is in doubt, or for a damaged file"),
  discardFiles: new Option("--discard-files", "also remove runs whose paid files were never copied out"),
  key: new Option("--key <column>", "the column that tells rows apart (default: match rows by content)"),
  encoding: new Option(
    "--encoding <name>",
    "the encoding of rows that are not Unicode, such as windows-1252 or gbk; the batch remembers it",
  ),
  redo: new Option(
    "--redo <step>",
    "buy a new take of this step, such as scenes[2]/picture, and of what reads it",
  ).argParser((step, earlier?: string) => {
    if (earlier !== undefined) throw new InvalidArgumentError("Redo one step at a time.");
    return step;
  }),
  limit: new Option("--limit <n>", "run only the first rows, as a trial that a full pass reuses").argParser(
    positive,
  ),
  only: new Option("--only <key>", "redo only the row with this key; repeatable").argParser(
    (key, earlier: string[] = []) => [...earlier, key],
  ),
  step: new Option("--step <path>", "the step that is meant, if several are waiting"),
  full: new Option("--full", "show long values whole"),
  question: new Option(
    "--question <id>",
    "answer only this question, so that a repeated answer changes nothing",
  ),
  pick: new Option("--pick <n>", "which of the choices, counted from 1").argParser(
    number("a whole number", Number.isSafeInteger),
  ),
  all: new Option("--all", "approve every question that is waiting now").conflicts(["question", "pick"]),
  note: new Option("--note <text>", "a remark for the new take, which is added to its prompt"),
  set: new Option("--set <name=value>", "replace an input for this take; repeatable").argParser(
    pair("seed=7"),
  ),
  take: new Option("--take <n>", "which take, counted from 1").argParser(positive).makeOptionMandatory(),
  batch: new Option("--batch <id-or-dir>", "list the rows of this batch, by key").argParser(path),
  olderThan: new Option("--older-than <days>", "days since a run last stopped (default: 30)").argParser(
    number("a number of days, 0 or more"),
  ),
  unfinished: new Option("--unfinished", "also remove runs that could still be resumed"),
  dryRun: new Option("--dry-run", "only say what would be removed"),
  transport: new Option("--transport <kind>", "how clients connect (default: stdio)").choices([
    "stdio",
    "http",
  ]),
  host: new Option(
    "--host <address>",
    "where to listen; beyond loopback, set REPLICATE_AGENT_MCP_TOKEN (default: 127.0.0.1)",
  ),
  port: new Option("--port <n>", "the port to listen on, or 0 for any (default: 8765)").argParser(port),
  allowDir: new Option(
    "--allow-dir <dir>",
    "a folder whose files clients may name; repeatable (default: none)",
  ).argParser((dir, earlier: string[] = []) => [...earlier, path(dir)]),
  wait: new Option(
    "--wait <seconds>",
    "how long a call runs before it returns its run id (default: 45)",
  ).argParser(number("a number of seconds, 0 or more")),
  idempotencyKey: new Option("--idempotency-key <key>", "all commands with this key share one run").conflicts(
    ["new", "resumeFrom"],
  ),
  label: new Option(
    "--label <name=value>",
    "a label by which to find the run and add up its cost; repeatable",
  ).argParser(pair("customer=acme")),
  status: new Option("--status <status>", `only runs that are ${STATUSES.join(", ")}; repeatable`).argParser(
    status,
  ),
  workflow: new Option("--workflow <name>", "only runs of this workflow"),
  by: new Option("--by <label>", "add costs up by a label, or by model, step, day or workflow"),
  allowHost: new Option(
    "--allow-host <name>",
    "another name by which the server is reached; repeatable",
  ).argParser((name, earlier: string[] = []) => [...earlier, name]),
  open: new Option("--no-open", "do not open a browser"),
};

/** These options have the names of common flags, but a different meaning for one command. */
export const BATCH_OPTIONS: readonly Option[] = [
  new Option("--input <rows>", "a CSV, TSV, JSON, JSON Lines or XLSX file, or a folder of files")
    .argParser(path)
    .makeOptionMandatory(),
  new Option("--out <dir>", "where results go; the same folder is the same batch")
    .argParser(path)
    .makeOptionMandatory(),
  new Option("--budget <usd>", "the most that the batch may cost, over all its passes").argParser(dollars),
  new Option("--buy-again", "pay again for finished rows whose cells now read differently"),
  new Option("--dry-run", "only check the rows and forecast the cost"),
];
export const SEARCH_OPTIONS: readonly Option[] = [
  new Option("--limit <n>", "the most models from each provider (default: 5)").argParser(positive),
];
export const REDO_OPTIONS: readonly Option[] = [new Option("--dry-run", "only show the forecast")];
export const SHOW_OPTIONS: readonly Option[] = [
  new Option("--step <path>", "show only this step, with all of its value"),
];
export const LABEL_FILTER: Option = new Option(
  "--label <name=value>",
  "only runs with this label; repeatable",
).argParser(pair("customer=acme"));
export const STUDIO_OPTIONS: readonly Option[] = [
  new Option("--host <address>", "where to listen (default: 127.0.0.1)"),
  new Option("--port <n>", "the port to listen on, or 0 for any (default: 8766)").argParser(port),
];
export const REPORT_OPTIONS: readonly Option[] = [
  new Option("--out <dir>", "where to write the page (default: here)").argParser(path),
];

export const WORKER_OPTIONS: readonly Option[] = [
  OPTIONS.workflowsFile,
  new Option(
    "--temporal <address>",
    "the Temporal server, as host:port (default: TEMPORAL_ADDRESS, else localhost:7233)",
  ).argParser(address),
  new Option("--files <dir>", "the folder that all workers and submitters share")
    .argParser(path)
    .makeOptionMandatory(),
  OPTIONS.concurrency,
  new Option("--drain <seconds>", "how long steps may go on once it is told to stop (default: 20)").argParser(
    number("a number of seconds, 0 or more"),
  ),
];

type Pairs = Readonly<Record<string, string>>;

function pair(example: string): (text: string, earlier?: Pairs) => Pairs {
  return (text, earlier = {}) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (name === undefined || value === undefined)
      throw new InvalidArgumentError(`It must be NAME=VALUE, such as ${example}.`);
    if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} is set twice.`);
    return { ...earlier, [name]: value };
  };
}

function status(text: string, earlier: Flags["status"] = []): Flags["status"] {
  const known = STATUSES.find((each) => each === text);
  if (!known) throw new InvalidArgumentError(`It must be one of ${STATUSES.join(", ")}.`);
  return [...earlier, known];
}

function address(text: string): string {
  if (/^[^\s/]+$/.test(text) && !text.startsWith("-")) return text;
  throw new InvalidArgumentError("It must be host:port, such as localhost:7233.");
}

/** An empty path is usually an unset shell variable, and would mean the current folder. */
function path(text: string): string {
  if (text === "") throw new InvalidArgumentError("It must be a path.");
  return text;
}

/** Takes plain decimals only: `Number` alone would read "" as 0 and "0x10" as 16. */
function number(expected: string, fits: (value: number) => boolean = () => true): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number.isFinite(value) && fits(value)) return value;
    throw new InvalidArgumentError(`It must be ${expected}.`);
  };
}
