import { InputError, isRecord } from "@replicate-agent/core";
import { excerpt } from "@replicate-agent/core/internal";
import { dueCalls } from "../../compiler/forecast.js";
import { acceptRunInput } from "../../compiler/inputs/run-input.js";
import type { History } from "../../journal/history.js";
import { withoutIndexes } from "../../journal/step-path.js";
import { decode } from "../../values/codec.js";
import { isExpected } from "../../values/errors.js";
import { hashOf } from "../../values/hash.js";
import { revealedBy } from "../../values/secrets.js";
import { textOf } from "../../values/text.js";
import type { CheckedRow } from "./check-row.js";
import type { Row } from "./rows/sheet.js";
import type { BatchPass } from "./validate-rows.js";

const MAX_LISTED = 10;

/**
 * Describes the cells of a row that nobody edited, but that now read differently, if work that read them would be
 * bought again. A cell was not edited if the former reading of today's file gives what the row's run has stored.
 */
export function rereadCells(
  { plan, sheet }: Pick<BatchPass, "plan" | "sheet">,
  row: Row,
  history: History,
  { input, secrets }: Pick<CheckedRow, "input" | "secrets">,
): string | undefined {
  const cells = sheet.formerInputOf(row);
  if (!cells || !history.created || !isRecord(input)) return undefined;
  const former = acceptedIfValid(plan, cells);
  const stored = revealedBy(former, decode(history.created.input));
  if (!isRecord(former) || !isRecord(stored)) return undefined;

  const inFlight = history.calls.unsettled().map(({ intent }) => intent.step);
  const begun = new Set([...history.currentResults.keys(), ...inFlight].map(withoutIndexes));
  const rebuys = (name: string): boolean =>
    dueCalls(plan, { input, keys: new Set([name]), followsConditions: true }).some(({ staticPath }) =>
      begun.has(staticPath),
    );

  const changes = Object.keys({ ...stored, ...input })
    .filter(
      (name) => hashOf(stored[name]) === hashOf(former[name]) && hashOf(stored[name]) !== hashOf(input[name]),
    )
    .filter(rebuys);
  if (changes.length === 0) return undefined;

  secrets.addFromInput(former);
  const show = (name: string, inputs: Record<string, unknown>): string =>
    JSON.stringify(excerpt(textOf(secrets.hideInput(inputs[name])), 60));
  const described = changes.map(
    (name) => `${name} was ${show(name, former)}, and is now ${show(name, input)}`,
  );
  return `line ${row.line}: ${described.join("; ")}`;
}

export function rereadRefusal(name: string, differences: readonly string[]): InputError {
  const { length } = differences;
  const listed = differences.slice(0, MAX_LISTED).map((difference) => `\n  ${difference}`);
  const more = length > MAX_LISTED ? `\n  and ${length - MAX_LISTED} more` : "";
  return new InputError(
    `${name}: ${length === 1 ? "1 row reads" : `${length} rows read`} differently than when this batch paid for ${length === 1 ? "it" : "them"}, so no row was started.` +
      `${listed.join("")}${more}\nTo buy again the steps that read these cells, add --buy-again. To keep their results, make the cells read as they did, or remove those rows.`,
    { code: "rows_read_differently" },
  );
}

function acceptedIfValid(plan: BatchPass["plan"], cells: unknown): unknown {
  try {
    return acceptRunInput(plan, cells);
  } catch (error) {
    if (isExpected(error)) return cells;
    throw error;
  }
}
