import type { Approval } from "@replicate-agent/server";
import type { CSSProperties, ReactNode } from "react";
import { stepName } from "../../data/steps.js";
import { filesIn, isEmpty, isRecord } from "../../data/values.js";
import { duration, money } from "../../ui/format.js";
import { Tags } from "../../ui/status.js";
import { Text, Value } from "../../ui/value.js";

type TakeSummary = NonNullable<Approval["takes"]>[number];

/** A file in a question's text is shown beside it, so its address is left out. */
export function messageOf({ message }: Approval): string {
  return message.replaceAll(/\/[\w./-]{0,200}files\/[\da-f]{64}(\?run=[\w-]+)?/g, "this");
}

/** Gives the values that a question without choices is about. */
export function subjectsOf({ takes = [], judged }: Approval): unknown[] {
  const values = takes.map(({ value }) => value).filter((value) => !isEmpty(value));
  const shown = new Set(filesIn(values).map(({ sha256 }) => sha256));
  return [...judged.filter(({ sha256 }) => !shown.has(sha256)), ...values];
}

/** The thing itself that a question is about. */
export function Subject({
  approval,
  pickButton,
}: {
  approval: Approval;
  pickButton(pick: number): ReactNode;
}): ReactNode {
  const { choices, choiceLabels, choiceTakes, tool } = approval;
  if (tool !== undefined) {
    return (
      <div className="stage">
        <p>
          A call of the tool <code>{tool}</code>, with:
        </p>
        <Value value={approval.arguments} name="Argument" />
      </div>
    );
  }
  if (!choices) {
    const subjects = subjectsOf(approval);
    return (
      subjects.length > 0 && (
        <div className="stage">
          <Value value={subjects} name="The result to judge" />
        </div>
      )
    );
  }
  const lastAxis = new Set(choiceLabels?.map((labels) => Object.values(labels).at(-1)));
  return (
    <ol
      className="stage choices"
      style={{ "--across": lastAxis.size > 1 ? lastAxis.size : undefined } as CSSProperties}
    >
      {Object.entries(choices).map(([position, choice], index) => (
        <li key={position}>
          <Value value={choice} name={`Choice ${index + 1}`} />
          <p className="facts">
            <Tags labels={choiceLabels?.[index]} />
          </p>
          {choiceTakes?.[index]?.map((take) => (
            <MadeBy key={take.step} take={take} isBrief />
          ))}
          {pickButton(index + 1)}
        </li>
      ))}
    </ol>
  );
}

/** How a take was made: its model, cost and prompt, and the rest of its input. */
export function MadeBy({
  take: { step, take, model, cost, durationMs, prompt, input },
  isBrief = false,
}: {
  take: TakeSummary;
  isBrief?: boolean;
}): ReactNode {
  const { prompt: _prompt, ...others } = isRecord(input) ? input : {};
  return (
    <div className="made-by">
      <p className="quiet">
        {[!isBrief && stepName(step), `take ${take}`, model, money(cost), duration(durationMs)]
          .filter(Boolean)
          .join(" · ")}
      </p>
      {prompt && (
        <blockquote>
          <Text text={prompt} first={isBrief ? 120 : 500} />
        </blockquote>
      )}
      {!isBrief && !isEmpty(others) && <Value value={others} name="Input" isSmall />}
    </div>
  );
}
