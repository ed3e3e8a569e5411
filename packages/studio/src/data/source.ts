import type { Approval, Batch, Row, Run, StoredFile, Take } from "@replicate-agent/server";
import { type Context, createContext, use } from "react";
import type { Api } from "./api.js";
import type { CostGroup } from "./costs.js";

export type FileRef = Pick<StoredFile, "sha256" | "mediaType">;

export interface RowFilter {
  readonly status?: string | undefined;
  readonly step?: string | undefined;
  readonly search?: string | undefined;
}

export interface QuestionFilter {
  readonly run?: string | undefined;
  readonly batch?: string | undefined;
}

export interface Questions {
  readonly approvals: readonly Approval[];
  readonly hasMore: boolean;
}

/** Where the pages get their data: from the server, or from the file that a report is. */
export interface Source {
  /** A report has none, so nothing in it can be changed. */
  readonly api?: Api;
  run(id: string): Promise<Run>;
  takes(run: string): Promise<readonly Take[]>;
  /** Gives the first `count` questions that wait. */
  questions(filter: QuestionFilter, count: number): Promise<Questions>;
  batch(id: string): Promise<Batch>;
  rows(
    batch: string,
    filter: RowFilter,
    offset: number,
    limit: number,
    signal: AbortSignal,
  ): Promise<{ rows: readonly Row[]; total: number }>;
  batchCosts(batch: string, by: "step" | "model"): Promise<readonly CostGroup[]>;
  /** Gives the address at which a file can be shown, or nothing if the file has gone. */
  fileUrl(file: FileRef, options?: { thumbnail?: boolean; run?: string | undefined }): string | undefined;
  /** Gives the address of a link to a file, or nothing if following one would not be safe. */
  downloadUrl(file: FileRef, run?: string): string | undefined;
}

export const SourceContext: Context<Source> = createContext<Source>(undefined as never);

export function useSource(): Source {
  return use(SourceContext);
}

/** For the parts that a report never shows. */
export function useApi(): Api {
  return useSource().api as Api;
}
