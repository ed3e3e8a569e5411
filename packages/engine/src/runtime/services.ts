import { defaultAgentRegistry, defaultToolRegistry, defineProvider } from "@replicate-agent/core";
import PQueue from "p-queue";
import { Breakers } from "../calls/breakers.js";
import { SharedBudget } from "../calls/budget.js";
import { Catalog } from "../compiler/catalog.js";
import { Plans } from "../compiler/plans.js";
import { toNanos } from "../compiler/pricing.js";
import { memoryStore } from "../journal/memory-store.js";
import { defaultMcpServerRegistry } from "../workflow/mcp-servers.js";
import { defaultWorkflowRegistry } from "../workflow/registry.js";
import { defaultTransformRegistry } from "../workflow/transforms.js";
import type { Services } from "./open-run.js";
import { assertRuntimeOptions } from "./options.js";
import type { RuntimeOptions } from "./types.js";

const DEFAULT_CONCURRENCY = 32;
/** How many succeeded runs the store that nobody chose remembers. */
const DEFAULT_KEEP = 1000;

export function servicesFor(options: RuntimeOptions): Services {
  assertRuntimeOptions(options);
  const sources = {
    agents: options.agents ?? defaultAgentRegistry,
    tools: options.tools ?? defaultToolRegistry,
    mcpServers: options.mcpServers ?? defaultMcpServerRegistry,
    workflows: options.workflows ?? defaultWorkflowRegistry,
    transforms: options.transforms ?? defaultTransformRegistry,
    skillsDirs: options.skillsDirs ?? ["skills"],
    catalog: new Catalog((options.providers ?? []).map(defineProvider)),
  };
  return {
    ...sources,
    plans: new Plans(sources),
    cluster: options.cluster,
    store: options.store ?? memoryStore({ keep: DEFAULT_KEEP }),
    slots: new PQueue({ concurrency: options.concurrency ?? DEFAULT_CONCURRENCY }),
    breakers: new Breakers(),
    totals:
      options.budget === undefined
        ? []
        : [new SharedBudget(toNanos(options.budget), "The budget for all runs")],
  };
}
