import type { KindName } from "../../workflow/declaration.js";
import type { StepKind } from "../kind.js";
import { agentKind } from "./agent.js";
import { approvalKind } from "./approval.js";
import { foreachKind } from "./foreach.js";
import { loopKind } from "./loop.js";
import { matrixKind } from "./matrix.js";
import { parallelKind } from "./parallel.js";
import { routeKind } from "./route.js";
import { statesKind } from "./states.js";
import { toolKind } from "./tool.js";
import { valueKind } from "./value.js";
import { workflowKind } from "./workflow.js";

/** Every kind of step. A kind that `KindOptions` lists and this table lacks is a compile error. */
export const STEP_KINDS: { readonly [Kind in KindName]: StepKind<Kind> } = {
  agent: agentKind,
  tool: toolKind,
  workflow: workflowKind,
  route: routeKind,
  value: valueKind,
  approval: approvalKind,
  parallel: parallelKind,
  foreach: foreachKind,
  matrix: matrixKind,
  loop: loopKind,
  states: statesKind,
};
