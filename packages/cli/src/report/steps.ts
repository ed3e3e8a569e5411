import { type CallDetail, formatUsd, type StepDetail } from "@replicate-agent/engine";
import { count, formatCost, formatDuration, formatTime } from "../output/format.js";
import { withLabels } from "../output/takes.js";
import { type Html, html } from "./html.js";
import type { Locate } from "./media.js";
import { badge } from "./page.js";
import { showValue } from "./value.js";

/** A step's latest input and output, and every attempt that it has made. */
export function showStep(
  { id, status, value, error, reason, route, calls, reasoning, truncated, labels, take = 1 }: StepDetail,
  locate: Locate,
  isOpen: boolean,
): Html {
  const last = calls.at(-1);
  const ended = calls.filter((call) => call.status !== "open");
  const cost = {
    usd: ended.reduce((sum, { usd }) => sum + (usd ?? 0), 0),
    unpriced: ended.filter(({ usd }) => usd === null).length,
  };
  const facts =
    last &&
    `${take > 1 ? `take ${take} · ` : ""}${last.model} · ${count(calls.length, "attempt")} · ${ended.length > 0 ? formatCost(cost) : "cost not known yet"}`;
  return html`<details class="step panel" ${(isOpen || status === "failed") && "open"}>
    <summary><b>${withLabels(id, labels)}</b> ${badge(status)} <span class="quiet">${facts}</span></summary>
    ${error && html`<p class="note failed">${error.message}</p>`}
    ${truncated && html`<p class="note paused">The reply reached its token limit, so it may be cut short.</p>`}
    ${reason && html`<p class="quiet">Skipped: ${reason}</p>`}
    ${route && html`<p class="quiet">Routed to ${route.agent}: ${route.reason}</p>`}
    <div class="pair">
      ${last && html`<section><h3>Input</h3>${showValue(last.input, locate, `Input of ${id}`)}</section>`}
      ${status === "succeeded" && html`<section><h3>Output</h3>${showValue(value, locate, `Output of ${id}`)}</section>`}
    </div>${reasoning && html`<details><summary>Reasoning</summary>${showValue(reasoning, locate, `Reasoning of ${id}`)}</details>`}
    ${last && attempts(calls)}</details>`;
}

function attempts(calls: readonly CallDetail[]): Html {
  const rows = calls.map(
    (
      { status, error, job, startedAt, endedAt, usd },
      at,
    ) => html`<tr><td>${at + 1}</td><td>${badge(status)} ${error?.message}</td>
      <td>${formatTime(startedAt)}</td><td>${endedAt !== undefined && formatDuration(endedAt - startedAt)}</td>
      <td>${status !== "open" && (usd === null ? "unpriced" : formatUsd(usd))}</td><td class="data">${job}</td></tr>`,
  );
  const titles = ["Attempt", "Result", "Started", "Took", "Cost", "Job"].map(
    (title) => html`<th>${title}</th>`,
  );
  return html`<div class="scroll"><table><tr>${titles}</tr>${rows}</table></div>`;
}
