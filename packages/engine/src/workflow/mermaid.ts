import type { Edge, Graph, Step } from "./graph.js";
import { nameOfCallback } from "./graph.js";

type Line = string | false | undefined;

/** Draws the workflow as a Mermaid flowchart. A step that holds other steps is a subgraph. */
export function toMermaid(workflow: Graph): string {
  // Ids such as `end` are Mermaid keywords, so nodes are numbered, and only labelled with their id.
  const nodes = new Map<string, string>();
  const node = (id: string): string => {
    if (!nodes.has(id)) nodes.set(id, `n${nodes.size}`);
    return nodes.get(id) as string;
  };

  const drawStep = (step: Step): string[] => {
    const { children, drawing } = step.action;
    const name = node(step.id);
    const lines = linesOf(step);
    if (children.length === 0)
      return [drawing.waitsForPerson ? `${name}{{${label(lines)}}}` : `${name}[${label(lines)}]`];

    const inside = children.flatMap((child) =>
      child.name === undefined
        ? drawGraph(child)
        : subgraph(node(`${step.id}/${child.name}`), child.name, drawGraph(child)),
    );
    const links = (drawing.links ?? []).map(
      (link) => `${node(link.from)} -.->${link.label ? `|${label([link.label])}|` : ""} ${node(link.to)}`,
    );
    return subgraph(name, lines.filter(Boolean).join(", "), [...inside, ...links]);
  };

  const drawEdge = ({ from, to, condition, transform }: Edge): string => {
    const notes = [condition && `if ${nameOfCallback(condition)}`, transform && nameOfCallback(transform)];
    return `${node(from)} ${condition ? "-.->" : "-->"}${condition || transform ? `|${label(notes)}|` : ""} ${node(to)}`;
  };

  const drawGraph = ({ steps, edges }: Graph): string[] => [
    ...steps.flatMap(drawStep),
    ...edges.map(drawEdge),
  ];

  return ["flowchart TD", ...indent(drawGraph(workflow))].join("\n");
}

function linesOf({ id, role, action, condition, fallback }: Step): Line[] {
  return [
    role ? `${id} (${role})` : id,
    action.drawing.label !== id && action.drawing.label,
    condition && `if ${nameOfCallback(condition)}`,
    fallback && `fallback: ${fallback.action.drawing.label}`,
  ];
}

function subgraph(name: string, title: string, lines: readonly string[]): string[] {
  return [`subgraph ${name}[${label([title])}]`, ...indent(lines), "end"];
}

function label(lines: readonly Line[]): string {
  const escaped = (line: string): string =>
    line.replaceAll(/[^\p{L}\p{N} _.,:/()'=+!?-]/gu, (character) => `#${character.codePointAt(0)};`);
  return `"${lines.flatMap((line) => (line ? [escaped(line)] : [])).join("<br/>")}"`;
}

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
