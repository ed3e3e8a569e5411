import { isRecord } from "@replicate-agent/core";
import { isBlank } from "@replicate-agent/core/internal";
import { dueCalls } from "../../compiler/forecast.js";
import type { Plan } from "../../compiler/plan.js";
import { isCredential } from "../../values/credential-names.js";
import { marksIn } from "../../values/secrets.js";

/** Gives the cells of a row's input that some step reads. Blanks are left out, and so are secrets, which are not stored. */
export type ReadCells = (input: unknown) => Record<string, unknown>;

export function readCellsOf(plan: Plan): ReadCells {
  const isRead = new Map<string, boolean>();
  return (input) => {
    const cells = filledCells(input);
    for (const name of Object.keys(cells)) {
      if (!isRead.has(name))
        isRead.set(
          name,
          dueCalls(plan, { input, keys: new Set([name]), followsConditions: true }).length > 0,
        );
    }
    return Object.fromEntries(Object.entries(cells).filter(([name]) => isRead.get(name)));
  };
}

export function filledCells(input: unknown): Record<string, unknown> {
  const entries = isRecord(input) ? Object.entries(input) : [];
  const isSecret = (name: string, cell: unknown): boolean =>
    isCredential(name, cell) || marksIn(cell).length > 0;
  return Object.fromEntries(entries.filter(([name, cell]) => !isBlank(cell) && !isSecret(name, cell)));
}
