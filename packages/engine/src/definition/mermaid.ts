import type { Condition, Step, WorkflowDefinition } from "./workflow.js";

/** The workflow as a Mermaid flowchart. */
export function toMermaid({ steps, edges }: WorkflowDefinition): string {
  // Ids such as `end` are Mermaid keywords, so nodes are numbered and only labelled with their id.
  const nodes = new Map(steps.map((step, position) => [step.id, `n${position}`]));
  const lines = steps.map((step) => `${nodes.get(step.id)}[${label(stepLines(step))}]`);
  for (const { from, to, condition, transform } of edges) {
    const notes = [condition && `if ${nameOf(condition)}`, transform && nameOf(transform)];
    const text = condition || transform ? `|${label(notes)}|` : "";
    lines.push(`${nodes.get(from)} ${condition ? "-.->" : "-->"}${text} ${nodes.get(to)}`);
  }
  return ["flowchart TD", ...lines.map((line) => `  ${line}`)].join("\n");
}

function stepLines({ id, role, agent, condition, fallback }: Step): (string | undefined)[] {
  return [
    role ? `${id} (${role})` : id,
    agent === id ? undefined : agent,
    condition && `if ${nameOf(condition)}`,
    fallback && `fallback: ${fallback.agent}`,
  ];
}

function nameOf(callback: Condition): string {
  return typeof callback === "string" ? callback : `${callback.name || "function"}()`;
}

function label(lines: readonly (string | undefined)[]): string {
  const quoted = (line: string): string =>
    line.replaceAll(/[^\p{L}\p{N} _.,:/()'=+!?-]/gu, (character) => `#${character.codePointAt(0)};`);
  return `"${lines.flatMap((line) => (line ? [quoted(line)] : [])).join("<br/>")}"`;
}
