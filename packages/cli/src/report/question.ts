import type { ApprovalRequest, TakeSummary } from "@replicate-agent/engine";
import { commandLine } from "../output/command-line.js";
import { factsOf, madeBy, withLabels } from "../output/takes.js";
import { type Html, html } from "./html.js";
import type { Locate } from "./media.js";
import { showValue } from "./value.js";

/** A question that waits, with what is being judged. Its command names the question, since the page outlives it. */
export function showQuestion(
  id: string,
  { step, question, message, choices, takes = [], choiceTakes = [] }: ApprovalRequest,
  values: ReadonlyMap<string, unknown>,
  locate: Locate,
): Html {
  const command = commandLine(
    "runs",
    "approve",
    id,
    "--question",
    question,
    ...(choices ? ["--pick", "N"] : []),
  );
  const sections =
    choices?.map(
      (choice, at) =>
        html`<section><h3>Pick ${at + 1}</h3>${showValue(choice, locate, `Choice ${at + 1}`)}${choiceTakes[at]?.map(caption)}</section>`,
    ) ??
    takes.map(
      (take) =>
        html`<section>${showValue(values.get(take.step) ?? null, locate, `Output of ${take.step}`)}${caption(take)}</section>`,
    );
  return html`<p class="note paused">${step} waits for approval: ${message}<br><code>${command}</code></p>
    ${sections.length > 0 && html`<div class="gallery choices">${sections}</div>`}`;
}

function caption(take: TakeSummary): Html {
  return html`<p class="quiet"><b>${withLabels(take.step, take.labels)}</b><br>Take ${take.take}: ${factsOf(take)}<br>${madeBy({ prompt: take.prompt })}</p>`;
}
