import { defaultAgentRegistry, defaultToolRegistry, defineProvider } from "@replicate-agent/core";
import PQueue from "p-queue";
import { Breakers } from "../calls/breakers.js";
import { SharedBudget } from "../calls/budget.js";
import { Router } from "../calls/routing/router.js";
import { Catalog } from "../compiler/catalog.js";
import { PlanCache } from "../compiler/plan-cache.js";
import { STEP_KINDS } from "../execution/kinds/index.js";
import { memoryStore } from "../journal/memory-store.js";
import { toNanos } from "../values/money.js";
import { defaultMcpServerRegistry } from "../workflow/mcp-servers.js";
import { priceTableOf } from "../workflow/prices.js";
import { defaultWorkflowRegistry } from "../workflow/registry.js";
import { defaultTransformRegistry } from "../workflow/transforms.js";
import type { Services } from "./executor.js";
import { LiveEvents } from "./following/live-events.js";
import { LOCAL_EXECUTOR } from "./local-executor.js";
import { assertRuntimeOptions } from "./options.js";
import type { RuntimeOptions } from "./types.js";

const DEFAULT_CONCURRENCY = 32;
/** How many succeeded runs the default store remembers. */
const DEFAULT_KEEP = 1000;

/** Makes what the runs of one runtime share, from the user's options and the default registries. */
export function servicesFor(options: RuntimeOptions): Services {
  assertRuntimeOptions(options);
  const catalog = new Catalog((options.providers ?? []).map(defineProvider), priceTableOf(options.prices));
  const store = options.store ?? memoryStore({ keep: DEFAULT_KEEP });
  const registries = {
    agents: options.agents ?? defaultAgentRegistry,
    tools: options.tools ?? defaultToolRegistry,
    workflows: options.workflows ?? defaultWorkflowRegistry,
    transforms: options.transforms ?? defaultTransformRegistry,
    kinds: STEP_KINDS,
  };
  return {
    ...registries,
    plans: new PlanCache(registries),
    mcpServers: options.mcpServers ?? defaultMcpServerRegistry,
    skillsDirs: options.skillsDirs ?? ["skills"],
    catalog,
    store,
    executor: options.cluster ?? LOCAL_EXECUTOR,
    live: new LiveEvents(),
    rowBudgets: new Map(),
    slots: new PQueue({ concurrency: options.concurrency ?? DEFAULT_CONCURRENCY }),
    breakers: new Breakers(),
    router: new Router(store, () => catalog.offline),
    sharedBudgets: [
      ...(options.budget === undefined
        ? []
        : [new SharedBudget(toNanos(options.budget), "The budget for all runs")]),
      ...(options.maxCalls === undefined
        ? []
        : [new SharedBudget(options.maxCalls, "The limit for all runs", "calls")]),
    ],
  };
}
