import { formatLabels, type StepDetail } from "@replicate-agent/engine";
import { formatCost, formatDuration } from "../output/format.js";
import { type Html, html } from "./html.js";
import type { Locate } from "./media.js";
import { badge } from "./page.js";
import { showValue } from "./value.js";

/** The results of a matrix side by side, each with its labels, cost and time. */
export function showCells({ id, cells }: StepDetail, locate: Locate): Html | undefined {
  const figures = cells?.map(({ path, labels, status, value, cost, durationMs }) => {
    const name = formatLabels(labels);
    return html`<figure class="panel">${status === "succeeded" ? showValue(value, locate, name) : badge(status)}
      <figcaption><b>${name}</b><br><span class="quiet">${path} · ${formatCost(cost)} · ${formatDuration(durationMs)}</span></figcaption></figure>`;
  });
  return figures && html`<h2>${id}</h2><div class="cells">${figures}</div>`;
}
