import {
  defaultAgentRegistry,
  defaultWorkflowRegistry,
  diskUsage,
  errorInfo,
  messageOf,
  type Provider,
  ReplicateAgentError,
  registeredProviders,
  withoutCredentials,
} from "@replicate-agent/engine";
import { count, formatBytes } from "../output/format.js";
import { EXIT, type ExitCode } from "../program/exit-codes.js";
import type { Invocation } from "../program/invocation.js";
import { describeProxies } from "../project/describe-proxies.js";
import { ENV_FILE, sourceOf } from "../project/env-files.js";
import { HOW_TO_DEFINE } from "../project/project.js";
import { builtInProviders } from "../project/providers.js";
import { whyNotWritable } from "../project/writable.js";

interface Check {
  readonly name: string;
  /** Gives what it found, or throws what is wrong. */
  readonly examine: (invocation: Invocation, loading: Promise<void>) => Promise<string>;
  readonly fix: (error: unknown) => string;
}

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
    name: "proxy",
    examine: async () => describeProxies(),
    fix: () => "Write it as http://user:password@proxy.example:3128, with the password percent-encoded.",
  },
  {
    name: "definitions",
    async examine({ project }, loading) {
      if (project.files.length === 0) return `none here. ${HOW_TO_DEFINE}`;
      await loading;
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

/** Gives a check for each provider that the definitions use. With none that can be read, it is Replicate's. */
async function providersInUse({ host, project }: Invocation, loading: Promise<void>): Promise<Check[]> {
  const used = await loading
    .then(async () =>
      project.files.length > 0 ? (await project.runtime({ offline: true })).providersUsed() : undefined,
    )
    .catch(() => undefined);
  const all = [...(await builtInProviders(host)), ...registeredProviders()];
  return (used ?? ["replicate"]).map((name) =>
    providerCheck(
      name,
      all.find((provider) => provider.name === name),
    ),
  );
}

function providerCheck(name: string, provider: Provider | undefined): Check {
  const variable = provider?.keyVariable;
  const source =
    variable === undefined || process.env[variable] === undefined ? "" : ` (from ${sourceOf(variable)})`;
  return {
    name: name === "replicate" ? "token" : name,
    async examine() {
      if (!provider) throw new Error(`There is no provider named "${name}".`);
      try {
        return provider.doctor
          ? withoutCredentials(await provider.doctor()) + source
          : "it has no check of its own";
      } catch (cause) {
        throw new ReplicateAgentError(`${messageOf(cause)}${source}`, { code: errorInfo(cause).code, cause });
      }
    },
    fix(error) {
      if (!provider) return "Correct the name, or declare it under providers.";
      if (errorInfo(error).code !== "unauthenticated")
        return "Check the network, the proxy, and the provider's base URL if you have set one.";
      if (variable === undefined) return "Give the provider a key that its service accepts.";
      return `Put ${variable}=<your ${name === "replicate" ? "token" : "key"}> in ${ENV_FILE} beside the definitions, or in the environment, which comes first.`;
    },
  };
}

export async function doctor(invocation: Invocation): Promise<ExitCode> {
  const { output, project } = invocation;
  const loading = project.load();
  const providers = await providersInUse(invocation, loading);
  const checks = await Promise.all(
    CHECKS.toSpliced(1, 0, ...providers).map(({ name, examine, fix }) =>
      examine(invocation, loading).then(
        (message) => ({ name, ok: true, message, fix: undefined }),
        (error) => ({ name, ok: false, message: errorInfo(error).message, fix: fix(error) }),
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
