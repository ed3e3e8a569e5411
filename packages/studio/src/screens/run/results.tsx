import type { Run, StoredFile } from "@replicate-agent/server";
import type { ReactNode } from "react";
import { useSource } from "../../data/source.js";
import type { Step } from "../../data/steps.js";
import { comparePaths, stepName } from "../../data/steps.js";
import { filesIn, isEmpty, isRecord } from "../../data/values.js";
import { hrefWith } from "../../navigation/address.js";
import { Section, Some } from "../../ui/layout.js";
import { Media } from "../../ui/media.js";
import { TruncatedTag } from "../../ui/status.js";
import { Value } from "../../ui/value.js";
import { Matrix } from "./matrix.js";

interface Made {
  readonly file: StoredFile;
  readonly step: Step;
}

/** What a run has made: its result, its comparisons, and the other files of its steps. */
export function Results({ run: { output, steps, status, approvals } }: { run: Run }): ReactNode {
  const matrices = steps.filter(({ cells }) => cells);
  const inMatrices = filesIn(matrices.flatMap(({ cells = [] }) => cells.map(({ value }) => value)));
  const isOutputAMatrix = matrices.some(({ value }) => JSON.stringify(value) === JSON.stringify(output));
  const hasOutput = status === "succeeded" && !isOutputAMatrix;

  const made = filesMade(steps);
  const shown = new Set([...inMatrices, ...(hasOutput ? filesIn(output) : [])].map(({ sha256 }) => sha256));
  const unshown = made.filter(({ file }) => !shown.has(file.sha256));
  const asked = new Set(approvals.flatMap(({ files = [] }) => files.map((url) => url.slice(-64))));
  // If the questions above show all that there is, it is not shown again.
  const others = unshown.every(({ file }) => asked.has(file.sha256)) ? [] : unshown;
  const outputFiles = new Set(filesIn(output).map(({ sha256 }) => sha256));
  const last = steps.findLast(
    (step) => step.status === "succeeded" && step.take !== undefined && !isEmpty(step.value),
  );
  const parts = new Set(
    [output, ...(isRecord(output) ? Object.values(output) : [])].map((part) => JSON.stringify(part)),
  );
  const makers = new Set([
    ...made.filter(({ file }) => outputFiles.has(file.sha256)).map(({ step }) => step),
    ...steps.filter(
      ({ take, value }) =>
        take !== undefined && filesIn(value).length === 0 && parts.has(JSON.stringify(value)),
    ),
  ]);

  return (
    <>
      {hasOutput && (
        <Section title="Result">
          <div className="result">
            <Value value={output} name="Result" />
          </div>
          <p className="facts">
            {[...makers].slice(0, 8).map((step) => (
              <StepLink key={step.id} step={step} />
            ))}
          </p>
        </Section>
      )}
      {status !== "succeeded" && last && filesIn(last.value).length === 0 && (
        <Section title="Latest result">
          <div className="result">
            <Value value={last.value} name={stepName(last.id)} />
          </div>
          <p className="facts">
            <StepLink step={last} />
          </p>
        </Section>
      )}
      {matrices.map((step) => (
        <Section key={step.id} title={`Comparison: ${stepName(step.id)}`}>
          <Matrix cells={step.cells ?? []} steps={steps} />
        </Section>
      ))}
      {others.length > 0 && (
        <Section title={status === "succeeded" ? "Made along the way" : "Made so far"}>
          <Some of={others} first={48}>
            {(some) => (
              <ul className={`gallery ${others.length === 1 && outputFiles.size === 0 ? "result" : ""}`}>
                {some.map(({ file, step }) => (
                  <li key={`${step.id} ${file.sha256}`}>
                    <Media file={file} name={stepName(step.id)} isSmall={others.length > 6} />
                    <StepLink step={step} />
                  </li>
                ))}
              </ul>
            )}
          </Some>
        </Section>
      )}
    </>
  );
}

export function StepLink({ step: { id, take = 1, truncated } }: { step: Step }): ReactNode {
  const canRedo = useSource().api !== undefined;
  return (
    <span>
      <a href={hrefWith({ step: id })}>
        {stepName(id)}
        {take > 1 && `, take ${take}`}
        {canRedo && ": takes and redo"}
      </a>{" "}
      {truncated && <TruncatedTag />}
    </span>
  );
}

/** Gives each file with the step that made it. A later tool or group may only pass it on. */
function filesMade(steps: readonly Step[]): Made[] {
  const made: Made[] = [];
  const seen = new Set<string>();
  for (const step of steps.filter(({ take, calls }) => take !== undefined || calls.length > 0)) {
    for (const file of filesIn(step.value)) {
      if (step.calls.length > 0 || !seen.has(file.sha256)) made.push({ file, step });
      seen.add(file.sha256);
    }
  }
  // The items of a list end in any order, and are shown in their own.
  const groupOf = ({ step }: Made): string => step.id.split(/[[/]/)[0] as string;
  const groups = [...new Set(made.map(groupOf))];
  const itemOf = ({ step }: Made): string => step.id.slice(0, step.id.lastIndexOf("]") + 1);
  return made.sort(
    (a, b) => groups.indexOf(groupOf(a)) - groups.indexOf(groupOf(b)) || comparePaths(itemOf(a), itemOf(b)),
  );
}
