import { compact, DefinitionError, didYouMean, filesIn, InputError } from "@replicate-agent/core";
import type { CompiledExpression } from "@replicate-agent/dsl";
import type { JudgedSteps } from "../../calls/approvals.js";
import type { RunScope } from "../../calls/scopes.js";
import { usableFiles } from "../../calls/usable-files.js";
import { checkPart, previewOf, readPrevious } from "../../compiler/check/context.js";
import { preview } from "../../compiler/check/preview.js";
import type { ExpressionScope } from "../../compiler/expression-scope.js";
import { evaluate, noSteps, valuesRead } from "../../compiler/expression-scope.js";
import { readsChange } from "../../compiler/forecast.js";
import { mappedValue } from "../../compiler/inputs/bind-input.js";
import { cellPathsBehind, labelsAt } from "../../journal/cells.js";
import type { StepOutline } from "../../journal/outline.js";
import { callsSomething } from "../../journal/step-pattern.js";
import type { StoredTake } from "../../journal/take-history.js";
import { TakeIndex } from "../../journal/take-index.js";
import { summaryOf } from "../../journal/takes.js";
import { hashOf } from "../../values/hash.js";
import { mainPartOf } from "../../values/main-file.js";
import { describeValue, textOf } from "../../values/text.js";
import type { MappedInput } from "../../workflow/expressions.js";
import { compileOptional, compileWith } from "../../workflow/expressions.js";
import type { ApprovalRequest } from "../../workflow/running/approval.js";
import type { TakeSummary } from "../../workflow/running/take.js";
import type { StepKind } from "../kind.js";
import { successOf } from "../outcomes.js";
import type { CheckedStep } from "./shared/control-flow.js";
import { controlFlowKind } from "./shared/control-flow.js";
import { previewList, sampleItem } from "./shared/lists.js";

interface ApprovalParameters {
  readonly message: MappedInput & { readonly source: string };
  readonly choose: CompiledExpression | undefined;
  readonly redo: string | undefined;
}

interface JudgedTakes {
  readonly shown: Pick<ApprovalRequest, "files" | "takes" | "choiceLabels" | "choiceTakes" | "redo">;
  readonly steps: JudgedSteps;
}

const NOTHING_TO_SHOW: JudgedTakes = { shown: {}, steps: {} };

/** Waits for a person. It then passes the previous value on, or the item that the person has picked. */
export const approvalKind: StepKind<"approval", ApprovalParameters> = controlFlowKind({
  name: "approval",
  options: {
    approval: { form: "template", description: "Waits for a person, who is shown this message." },
    choose: { form: "expression", description: "With approval: a list from which the person picks." },
    redo: {
      form: "text",
      description:
        "With approval: the id of an earlier step. A rejection buys a new take of it, and asks again.",
    },
  },
  settings: [],
  draw: ({ choose }) => ({ label: choose ? `choose from ${choose}` : "approval", waitsForPerson: true }),

  plan: ({ approval, choose, redo }) => ({
    parameters: {
      message: { ...compileWith("approval", approval), source: approval },
      choose: compileOptional(choose),
      redo,
    },
  }),

  check({ target: { location }, parameters: { message, choose, redo } }, step) {
    const { scope, context } = step;
    for (const expression of message.expressions)
      checkPart(context, location, "approval", (observer) => preview(expression, scope, observer));
    if (redo !== undefined) checkPart(context, location, "redo", () => assertCanRedo(redo, step));
    if (choose) return previewOf(sampleItem(previewList(choose, "choose", location, step)));

    readPrevious(context);
    return { result: scope.previous, views: noSteps };
  },

  forecast({ parameters: { choose } }, { scope, isDue, parametersEdited }) {
    if (choose) return { changed: isDue || parametersEdited || readsChange([choose], scope) };
    return { changed: isDue || scope.previous.changed(), value: scope.previous.value };
  },

  async run({ parameters: { message, choose, redo } }, { path, scope, position }) {
    const { run, cancellation } = position;
    const choices = choose && choicesFrom(choose, scope);
    // A person can open a file, so here a file may stand inside text, as its path.
    const request = { step: path, message: textOf(mappedValue(message, scope, textOf)), choices };

    const { history, secrets } = run.journal;
    const judged = [choices ?? scope.previous.value, valuesRead(message.expressions, scope)];
    const firstKey = hashOf([message.source, ...secrets.forKey(judged)]);
    // A value that was rejected is judged again, as a new question, if another take or going back brings it here.
    let key = firstKey;
    for (let round = 1; history.questions.isSuperseded({ step: path, key }); round += 1)
      key = hashOf([firstKey, round]);

    const isOpen = !history.questions.answerTo({ step: path, key });
    const usable = isOpen ? ((await usableFiles(run, judged)) as unknown[]) : judged;
    const { shown, steps } = isOpen ? takesBehind(run, path, usable, choices, redo, scope) : NOTHING_TO_SHOW;
    const pick = await run.approvals.obtain({ ...request, ...shown }, key, cancellation.halted, steps);
    return pick === undefined
      ? successOf(scope.previous)
      : { status: "succeeded", value: choices?.[pick - 1] };
  },
});

function assertCanRedo(id: string, { scope, context }: CheckedStep): void {
  if (!Object.hasOwn(scope.steps([id]), id)) {
    const hint = didYouMean(id, Object.keys(scope.steps()));
    throw new DefinitionError(`No step "${id}" comes before this one.${hint}`, { code: "unknown_step" });
  }
  const calls = (step: StepOutline): boolean =>
    step.id === id ? callsSomething(step) : (step.steps?.some(calls) ?? false);
  if (!context.outline.some(calls))
    throw new DefinitionError(`Step "${id}" calls nothing, so it cannot be redone.`, {
      code: "invalid_option",
    });
}

/** Finds the takes that a person is to judge, and the steps of which a rejection asks for new ones. */
function takesBehind(
  { journal: { history, secrets }, runtime }: RunScope,
  path: string,
  judged: readonly unknown[],
  choices: readonly unknown[] | undefined,
  redo: string | undefined,
  scope: ExpressionScope,
): JudgedTakes {
  const index = TakeIndex.of(history);
  const [value, inMessage] = judged;
  const cells = choices && cellPathsBehind(history, path, secrets.hide(choices));
  const makers =
    cells?.map((cell) => index.takesIn(cell)) ??
    index.makersOf(secrets.hide(choices ?? [[value, filesIn(inMessage)]]), path);
  const summarise = (takes: readonly StoredTake[]): TakeSummary[] =>
    takes.map((take) => summaryOf(history, take, runtime.store.filesDir));

  const redone =
    redo === undefined ? [] : index.callersOf(redo, secrets.hide(scope.steps([redo])[redo]?.output), path);
  const shown = compact({
    files: [...new Set(filesIn(judged).map((file) => file.path))],
    takes: choices ? undefined : summarise(makers.flat()),
    choiceLabels: cells?.map((cell) => labelsAt(history, cell) ?? {}),
    choiceTakes: choices && makers.map(summarise),
    redo: redone.length > 0 ? redo : undefined,
  });
  const judges = [...new Set(makers.flat().map(({ success }) => success.step))];
  return { shown, steps: { judges, redo: shown.redo === undefined ? undefined : redone } };
}

function choicesFrom(choose: CompiledExpression, scope: ExpressionScope): unknown[] {
  const choices = mainPartOf(evaluate(choose, scope));
  if (Array.isArray(choices) && choices.length > 0) return choices;
  const got = Array.isArray(choices) ? "an empty list" : describeValue(choices);
  throw new InputError(`choose needs a list to pick from, but ${choose.source} is ${got}.`, {
    code: "type_mismatch",
  });
}
