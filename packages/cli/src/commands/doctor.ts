import {
  defaultAgentRegistry,
  defaultWorkflowRegistry,
  diskUsage,
  errorInfo,
  messageOf,
  ReplicateAgentError,
} from "@replicate-agent/engine";
import { count, formatBytes } from "../output/format.js";
import { EXIT, type ExitCode } from "../program/exit-codes.js";
import type { Invocation } from "../program/invocation.js";
import { describeProxies } from "../project/describe-proxies.js";
import { ENV_FILE, sourceOf } from "../project/env-files.js";
import { HOW_TO_DEFINE } from "../project/project.js";
import { whyNotWritable } from "../project/writable.js";

interface Check {
  readonly name: string;
  /** Gives what it found, or throws what is wrong. */
  readonly examine: (invocation: Invocation) => Promise<string>;
  readonly fix: (error: unknown) => string;
}

const TOKEN = "REPLICATE_API_TOKEN";
const OLDEST_NODE = "20.19.0";

const CHECKS: readonly Check[] = [
  {
    name: "node",
    async examine() {
      const version = process.versions.node;
      if (version.localeCompare(OLDEST_NODE, "en", { numeric: true }) >= 0) return version;
      throw new Error(`${version} is too old.`);
    },
    fix: () => `Install Node ${OLDEST_NODE} or later from https://nodejs.org.`,
  },
  {
    name: "token",
    async examine({ host }) {
      const source = process.env[TOKEN] === undefined ? "" : ` (from ${sourceOf(TOKEN)})`;
      try {
        return `accepted for ${(await (await host.replicate()).account()).username}${source}`;
      } catch (cause) {
        throw new ReplicateAgentError(`${messageOf(cause)}${source}`, { code: errorInfo(cause).code, cause });
      }
    },
    fix: (error) =>
      errorInfo(error).code === "unauthenticated"
        ? `Put ${TOKEN}=<your token> in ${ENV_FILE} beside the definitions, or in the environment, which comes first.`
        : "Check the network, the proxy, and REPLICATE_BASE_URL if it is set.",
  },
  {
    name: "proxy",
    examine: async () => describeProxies(),
    fix: () => "Write it as http://user:password@proxy.example:3128, with the password percent-encoded.",
  },
  {
    name: "definitions",
    async examine({ project }) {
      if (project.files.length === 0) return `none here. ${HOW_TO_DEFINE}`;
      await project.load();
      const runtime = await project.runtime({ offline: true });
      const workflows = defaultWorkflowRegistry.list();
      for (const workflow of workflows) await runtime.check(workflow);
      const agents = count(defaultAgentRegistry.list().length, "agent");
      return `${agents} and ${count(workflows.length, "workflow")} in ${project.files.join(", ")}`;
    },
    fix: () => "Correct the file, or name another with --workflows-file.",
  },
  {
    name: "state",
    async examine({ project: { backend } }) {
      const reason = whyNotWritable(backend.dir);
      if (reason) throw new Error(`Cannot write to ${backend.dir}: ${reason}.`);
      const runs = await (await backend.store()).list();
      return `${count(runs.length, "run")} in ${backend.dir}, which takes ${formatBytes(diskUsage(backend.dir))}`;
    },
    fix: () => "Repair the folder, or name another with --state-dir.",
  },
];

export async function doctor(invocation: Invocation): Promise<ExitCode> {
  const { output } = invocation;
  const checks = await Promise.all(
    CHECKS.map(({ name, examine, fix }) =>
      examine(invocation).then(
        (message) => ({ name, ok: true, message, fix: undefined }),
        (error) => ({ name, ok: false, message: messageOf(error), fix: fix(error) }),
      ),
    ),
  );
  const ok = checks.every((check) => check.ok);
  output.result({ ok, checks }, () => {
    for (const { name, message, fix } of checks) {
      if (fix) output.print(`✗ ${name}: ${message}\n  Fix: ${fix}`, output.colors.red);
      else output.print(`✓ ${name}: ${message}`);
    }
  });
  return ok ? EXIT.succeeded : EXIT.failed;
}
