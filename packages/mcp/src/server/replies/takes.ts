import type { CallToolResult } from "@modelcontextprotocol/server";
import {
  type Cost,
  formatLabels,
  formatUsd,
  type Labels,
  type RedoForecast,
  type TakeSummary,
} from "@replicate-agent/engine";
import { firstThatFit, MAX_MESSAGE_LENGTH, shortened, startOf } from "./limits.js";

const PROMPT_LENGTH = 1000;

/** The lines that tell a person which take they are judging. */
export function describeTake({ step, take, labels, model, cost, durationMs, prompt }: TakeSummary): string[] {
  const facts = [model, describeCost(cost), `${(durationMs / 1000).toFixed(1)} s`].filter(Boolean).join(", ");
  return [`${nameOf(step, labels)}, take ${take}: ${facts}`, ...promptLine(prompt)];
}

export function describeForecast(forecast: RedoForecast): string {
  const { steps, openEnded, overBudget } = forecast;
  return shortened(
    [
      ...steps.flatMap(({ step, take, labels, prompt }) => [
        `Redo ${nameOf(step, labels)}, take ${take}`,
        ...promptLine(prompt),
      ]),
      `Forecast: ${describeCost(forecast)}${openEnded ? ", or more" : ""}`,
      ...(overBudget ? [overBudget] : []),
    ].join("\n"),
  );
}

/** The reply to a dry run. It names no next tool, since only the person can want the take. */
export function forecastReply(forecast: RedoForecast): CallToolResult {
  const { run: id, usd, unpriced, openEnded, calls } = forecast;
  const message = `${describeForecast(forecast)}\nNothing was bought or changed.`;
  return {
    content: [{ type: "text", text: message }],
    structuredContent: {
      id,
      status: "forecast",
      message,
      forecast: { usd, unpriced, openEnded, calls: firstThatFit(calls, MAX_MESSAGE_LENGTH) },
    },
  };
}

function nameOf(step: string, labels: Labels | undefined): string {
  return labels ? `${step} (${formatLabels(labels)})` : step;
}

function promptLine(prompt: string | undefined): string[] {
  return prompt ? [`Prompt: ${JSON.stringify(startOf(prompt, PROMPT_LENGTH))}`] : [];
}

function describeCost({ usd, unpriced }: Cost): string {
  return [
    ...(usd > 0 || unpriced === 0 ? [formatUsd(usd)] : []),
    ...(unpriced > 0 ? [`${unpriced} unpriced`] : []),
  ].join(" + ");
}
