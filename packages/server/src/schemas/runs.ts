import { z } from "@hono/zod-openapi";
import { ApiFile, Cost, CostBasis, ErrorInfo, Labels, Time, Value } from "./common.js";

export const RunStatus = z
  .enum(["running", "succeeded", "failed", "paused", "canceled", "interrupted"])
  .openapi("RunStatus");
const StepStatus = z.enum(["succeeded", "failed", "skipped", "unfinished"]);

export const RunSummary = z
  .object({
    id: z.string(),
    workflow: z.string(),
    status: RunStatus,
    offline: z.boolean(),
    batch: z.string().optional(),
    labels: Labels.optional(),
    createdAt: Time,
    updatedAt: Time,
    cost: Cost,
  })
  .openapi("RunSummary");

export const GraphStep = z
  .looseObject({
    id: z.string(),
    kind: z.string().describe("`call`, `foreach` and so on."),
    label: z.string().describe("The model, agent, tool or workflow that it calls, or else its kind."),
    parents: z.array(z.string()).readonly(),
    get steps(): z.ZodOptional<z.ZodArray<typeof GraphStep>> {
      return z.array(GraphStep).optional();
    },
    links: z.array(z.object({ from: z.string(), to: z.string(), label: z.string().optional() })).optional(),
  })
  .openapi("GraphStep");

const TakeSummary = z
  .object({
    step: z.string(),
    take: z.int(),
    files: z.array(z.string()).describe("The URLs of the files in its value."),
    prompt: z.string().optional(),
    model: z.string().optional(),
    cost: Cost,
    durationMs: z.number(),
    labels: Labels.optional(),
    value: Value.optional(),
    input: Value.optional().describe("What the model was sent."),
  })
  .openapi("TakeSummary");

export const Take = TakeSummary.extend({
  current: z.boolean(),
  input: Value,
  note: z.string().nullable(),
  set: z.record(z.string(), Value).optional(),
}).openapi("Take");

export const Question = z
  .object({
    step: z.string(),
    question: z
      .string()
      .describe("Name this id in the answer, so that it cannot be applied to a later question."),
    message: z.string(),
    files: z.array(z.string()).optional().describe("The URLs of the files that are being judged."),
    takes: z.array(TakeSummary).optional(),
    choices: z.array(Value).optional(),
    choiceLabels: z.array(Labels).optional(),
    choiceTakes: z.array(z.array(TakeSummary)).optional(),
    redo: z.string().optional().describe("The step of which a rejection buys a new take."),
    tool: z.string().optional().describe("The tool whose call waits for confirmation."),
    arguments: Value.optional(),
  })
  .openapi("Question");

const REPLY_DETAILS = { reasoning: z.string().optional(), truncated: z.boolean().optional() };

const Call = z
  .object({
    model: z.string(),
    status: z.enum(["succeeded", "failed", "canceled", "open"]),
    job: z.string().optional(),
    doubts: z.array(z.string()).optional(),
    input: Value,
    startedAt: Time,
    endedAt: Time.optional(),
    usd: z.number().nullable().describe("It is null if the call is unpriced."),
    basis: z.enum(["billed", "computed"]).optional().describe("Without it, `usd` is an estimate."),
    priceSource: z.enum(["user", "provider", "dataset"]).optional(),
    usage: z.record(z.string(), z.unknown()).optional(),
    value: Value.optional(),
    error: ErrorInfo.optional(),
    ...REPLY_DETAILS,
  })
  .openapi("Call");

const Cell = z
  .object({
    path: z.string(),
    labels: Labels,
    status: StepStatus,
    value: Value.optional(),
    cost: Cost,
    durationMs: z.number(),
  })
  .openapi("Cell");

const Step = z
  .object({
    id: z.string().describe("Its path, such as `scenes[2]/picture`."),
    status: StepStatus,
    value: Value.optional(),
    take: z.int().optional(),
    reason: z.string().optional(),
    endedAt: Time.optional(),
    durationMs: z.number().optional(),
    error: ErrorInfo.optional(),
    question: z.string().optional(),
    route: z.object({ agent: z.string(), reason: z.string() }).optional(),
    calls: z.array(Call),
    labels: Labels.optional(),
    cells: z.array(Cell).optional(),
    ...REPLY_DETAILS,
  })
  .openapi("Step");

export const Run = RunSummary.extend({
  costBasis: CostBasis.optional(),
  input: Value,
  settings: z.object({
    budget: z.number().optional(),
    maxCalls: z.int().optional(),
    timeout: z.number().optional(),
    cache: z.boolean().optional(),
  }),
  outline: z.array(GraphStep),
  steps: z.array(Step),
  approvals: z.array(Question),
  output: Value.optional(),
  error: ErrorInfo.optional(),
}).openapi("Run");

export const Accepted = z.object({ id: z.string().describe("The run's id.") }).openapi("Accepted");

export const RedoForecast = Cost.extend({
  run: z.string(),
  steps: z.array(
    z.object({
      step: z.string(),
      take: z.int(),
      item: Value.optional(),
      prompt: z.string().optional(),
      model: z.string().optional(),
      labels: Labels.optional(),
    }),
  ),
  calls: z.array(z.object({ step: z.string(), times: z.number() })),
  openEnded: z.boolean(),
  carriesOn: z.boolean(),
  overBudget: z.string().optional(),
}).openapi("RedoForecast");

export const RunEvent = z
  .looseObject({
    type: z.string().describe("Such as `step.succeeded` or `run.finished`. The other fields depend on it."),
    run: z.string(),
    seq: z.int(),
    at: Time,
    step: z.string().optional(),
    status: RunStatus.optional(),
  })
  .openapi("RunEvent");

export const Approval = Question.extend({
  run: z.string(),
  workflow: z.string(),
  batch: z.string().optional(),
  askedAt: Time,
  judged: z.array(ApiFile).describe("The files that `files` names."),
  labels: Labels.optional().describe("The run's labels. A review link is not shown them."),
  input: Value.optional().describe("The run's input. A review link is not shown it."),
}).openapi("Approval");
