import type { z } from "zod";
import type * as batches from "./schemas/batches.js";
import type * as common from "./schemas/common.js";
import type * as links from "./schemas/links.js";
import type * as models from "./schemas/models.js";
import type * as runs from "./schemas/runs.js";
import type * as workflows from "./schemas/workflows.js";

// The shapes of the API's replies, for a client that is written in TypeScript.

export type Problem = z.infer<typeof common.Problem>;
export type Cost = z.infer<typeof common.Cost>;
export type Costs = z.infer<typeof common.Costs>;
export type Forecast = z.infer<typeof common.Forecast>;
export type StoredFile = z.infer<typeof common.ApiFile>;
export type Run = z.infer<typeof runs.Run>;
export type RunSummary = z.infer<typeof runs.RunSummary>;
export type Take = z.infer<typeof runs.Take>;
export type Approval = z.infer<typeof runs.Approval>;
export type RedoForecast = z.infer<typeof runs.RedoForecast>;
export type GraphStep = z.infer<typeof runs.GraphStep>;
export type Batch = z.infer<typeof batches.Batch>;
export type BatchForecast = z.infer<typeof batches.BatchForecast>;
export type Row = z.infer<typeof batches.Row>;
export type CostBasis = z.infer<typeof common.CostBasis>;
export type Model = z.infer<typeof models.Model>;
export type Models = z.infer<typeof models.Models>;
export type ReviewLink = z.infer<typeof links.ReviewLink>;
export type Workflows = z.infer<typeof workflows.Workflows>;

/** A run as a report holds it. */
export interface ReportedRun {
  readonly run: Run;
  readonly approvals: Approval[];
  /** It is empty if no step has more than one. */
  readonly takes: Take[];
}

/** A row's run as a batch's report holds it, with what its filters need. */
export interface ReportedRow extends ReportedRun {
  /** The address of each file that is still there, by its SHA-256. */
  readonly files: Record<string, string | undefined>;
  readonly stoppedAt: readonly string[];
  readonly steps: Record<string, Row["preview"]>;
  readonly words: string;
}
