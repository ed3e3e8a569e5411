import {
  type ApprovalRequest,
  formatLabels,
  isFile,
  type Labels,
  mainPartOf,
  type TakeSummary,
} from "@replicate-agent/engine";
import { excerptOfValue } from "./format.js";
import { oneLine, printableJson } from "./safe-text.js";
import { factsOf, indented, madeBy, withLabels } from "./takes.js";

const CHOICE_LENGTH = 20_000;
/** A question about a whole list is not to scroll away. */
const MAX_LISTED = 50;

/**
 * Describes a question, and what is being judged. Control characters in a tool's arguments are escaped and not removed,
 * so that the person sees exactly what would run.
 */
export function describeRequest(request: ApprovalRequest): string {
  const { step, message, choices, choiceTakes = [], choiceLabels = [], tool, arguments: given } = request;
  return [
    `${step}: ${message}`,
    ...(tool ? [`Arguments: ${printableJson(given, 2)}`] : []),
    ...indented(
      choices?.flatMap((choice, at) => describeChoice(choice, at, choiceTakes[at], choiceLabels[at])) ??
        describeJudged(request),
    ),
  ].join("\n");
}

function describeJudged({ takes = [], files = [] }: ApprovalRequest): string[] {
  const ofTakes = new Set(takes.flatMap((take) => take.files));
  const parts = [
    ...takes.map((take) => [
      `${withLabels(take.step, take.labels)}, ${numberAndFacts(take)}`,
      ...indented(madeBy(take)),
    ]),
    ...files.filter((path) => !ofTakes.has(path)).map((path) => madeBy({ files: [path] })),
  ];
  const more = parts.length > MAX_LISTED ? [`and ${parts.length - MAX_LISTED} more`] : [];
  return [...parts.slice(0, MAX_LISTED).flat(), ...more];
}

/** A choice is listed by its labels, or if it is a file by the step that made it, since a stored file's name is a hash. */
function describeChoice(
  choice: unknown,
  at: number,
  takes: readonly TakeSummary[] = [],
  labels: Labels | undefined = takes.findLast((take) => take.labels)?.labels,
): string[] {
  const value = excerptOfValue(choice, CHOICE_LENGTH, 0);
  const parts = [mainPartOf(choice)].flat();
  const isFiles = takes.length > 0 && parts.every(isFile);
  const name = labels ? oneLine(formatLabels(labels)) : isFiles ? takes.at(-1)?.step : undefined;
  const [first, ...rest] = [
    ...(name === undefined ? [] : [name]),
    ...(isFiles
      ? parts.flatMap((file) => madeBy({ files: isFile(file) ? [file.path] : [] }))
      : value.split("\n")),
    ...takes.flatMap((take) => [...madeBy({ prompt: take.prompt }), `${take.step}, ${numberAndFacts(take)}`]),
  ];
  const number = `${at + 1}. `;
  return [number + first, ...indented(rest, number.length)];
}

function numberAndFacts(take: TakeSummary): string {
  return `take ${take.take}: ${factsOf(take)}`;
}
