import { type Action, type Callback, type Graph, nameOfAction, type Step } from "./graph.js";

type Line = string | false | undefined;

/** The workflow as a Mermaid flowchart, with each group as a subgraph. */
export function toMermaid(workflow: Graph): string {
  // Ids such as `end` are Mermaid keywords, so nodes are numbered and only labelled with their id.
  const nodes = new Map<string, string>();
  const node = (id: string | undefined = ""): string => {
    if (!nodes.has(id)) nodes.set(id, `n${nodes.size}`);
    return nodes.get(id) as string;
  };
  const drawStep = (step: Step): string[] => {
    const { action } = step;
    const [name, text] = [node(step.id), label(stepLines(step))];
    if (!("body" in action)) return [action.kind === "approval" ? `${name}{{${text}}}` : `${name}[${text}]`];
    const { steps } = action.body;
    const body = draw(action.body);
    if (action.kind === "loop") body.push(`${node(steps.at(-1)?.id)} -.->|"again"| ${node(steps[0]?.id)}`);
    return [
      `subgraph ${name}[${label([stepLines(step).filter(Boolean).join(", ")])}]`,
      ...indent(body),
      "end",
    ];
  };
  const draw = ({ steps, edges }: Graph): string[] => [
    ...steps.flatMap(drawStep),
    ...edges.map(({ from, to, condition, transform }) => {
      const notes = [condition && `if ${nameOf(condition)}`, transform && nameOf(transform)];
      return `${node(from)} ${condition ? "-.->" : "-->"}${condition || transform ? `|${label(notes)}|` : ""} ${node(to)}`;
    }),
  ];
  return ["flowchart TD", ...indent(draw(workflow))].join("\n");
}

function stepLines({ id, role, action, condition, fallback }: Step): Line[] {
  const does = describe(action);
  return [
    role ? `${id} (${role})` : id,
    does !== id && does,
    condition && `if ${nameOf(condition)}`,
    fallback && `fallback: ${describe(fallback.action)}`,
  ];
}

function describe(action: Action): string {
  switch (action.kind) {
    case "route":
      return `route: ${action.tags.join(", ")}, for ${action.optimize}`;
    case "value":
      return action.value;
    case "approval":
      return action.choose ? `choose from ${action.choose}` : "approval";
    case "foreach":
      return `for each of ${action.items}`;
    case "loop":
      return `up to ${action.maxIterations} rounds${action.until ? ` until ${nameOf(action.until)}` : ""}`;
    case "workflow":
      return `workflow ${nameOfAction(action)}`;
    default:
      return nameOfAction(action);
  }
}

function nameOf(callback: Callback): string {
  if (typeof callback === "string") return callback;
  return `${(typeof callback === "function" ? callback : callback.onResult).name || "function"}()`;
}

function label(lines: readonly Line[]): string {
  const quoted = (line: string): string =>
    line.replaceAll(/[^\p{L}\p{N} _.,:/()'=+!?-]/gu, (character) => `#${character.codePointAt(0)};`);
  return `"${lines.flatMap((line) => (line ? [quoted(line)] : [])).join("<br/>")}"`;
}

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
