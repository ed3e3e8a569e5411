import { AgentWorkflow, WorkflowBuilder } from "@replicate-agent/engine";

/** A workflow of every kind of step. Each paid call's prompt says where it is, so no two are the same. */
export function randomWorkflow(random) {
  let count = 0;
  const chance = (p) => random.next() < p;
  const some = (make, most = 3) => Array.from({ length: 1 + random.below(most) }, make);
  const call = (where) => ({ with: { prompt: `${count++} ${where} \${{ len(str(output)) }}` } });
  const step = (depth, where, lenient) => {
    const id = `s${count++}`;
    const inner = (more = "", collects = false) =>
      some(() => step(depth + 1, where + more, lenient || collects));
    const collects = chance(0.5);
    const group = {
      errorPolicy: collects ? "collect_errors" : "fail_fast",
      ...(chance(0.3) && { maxConcurrency: 1 }),
    };
    // Which siblings have started when one fails is a race, so groups that fail fast run one step at a time.
    const kinds = {
      agent: () => ({ agent: "steady", ...call(where) }),
      shaky: () => ({
        agent: "shaky",
        ...call(where),
        retries: random.below(2),
        retryDelay: 0,
        ...((!lenient || chance(0.3)) && chance(0.85) && { fallback: "steady" }),
      }),
      route: () => ({ route: { tags: ["routed"] }, ...call(where) }),
      handler: () => ({ agent: "orchestrator", ...call(where) }),
      tool: () => ({ tool: "count", ...call(where) }),
      value: () => ({ value: "[len(str(output))]" }),
      approval: () => ({ approval: "Go on?" }),
      ...(depth < 2 && {
        parallel: () => ({
          parallel: inner("", collects),
          ...group,
          ...(!collects && { maxConcurrency: 1 }),
          ...(chance(0.3) && { fallback: { value: "'none'" } }),
        }),
        foreach: () => ({
          foreach: `range(${random.below(4)})`,
          steps: inner(" i${{ index }}", collects),
          ...group,
        }),
        loop: () => ({
          loop: {
            steps: inner(" r${{ iteration }}"),
            until: "len(str(output)) % 3 == 0",
            ...(chance(0.5) && { best: "len(str(output))" }),
          },
        }),
        states: () => {
          // The count of visits makes each visit's prompts differ, and ends the step after three.
          const [there, back] = [`${id}there`, `${id}back`];
          const visits = `((steps.${there}.output or 0) + (steps.${back}.output or 0))`;
          const state = (counter) => [
            { id: counter, value: `(steps.${counter}.output or 0) + 1` },
            ...inner(` v\${{ ${visits} }}`),
          ];
          return {
            maxVisits: chance(0.9) ? 3 : 2,
            states: {
              there: {
                steps: state(there),
                next: [{ to: "back", condition: `${visits} < 3 and len(str(output)) % 3 > 0` }],
              },
              back: { steps: state(back), next: "there" },
            },
          };
        },
        ...(where === "" && { workflow: () => ({ workflow: sequence(`sub${count++}`, inner()) }) }),
      }),
    };
    const nestsAlike = (kind) =>
      (kind === "foreach" && where.includes("index")) || (kind === "loop" && where.includes("iteration"));
    const kind = random.pick(Object.keys(kinds).filter((name) => !nestsAlike(name)));
    return { id, ...kinds[kind](), ...(chance(0.2) && { condition: "len(str(output)) % 2" }) };
  };
  const sequence = (name, steps) =>
    steps.reduce((builder, each) => builder.then(each), new WorkflowBuilder(name)).build();
  const steps = some(() => step(0, "", false), 5);
  if (chance(0.6)) return sequence("random", steps);
  const dag = new AgentWorkflow({ name: "random" });
  for (const { id, ...node } of steps) dag.addAgent(id, node);
  steps.forEach((to, n) => {
    for (const from of steps.slice(0, n))
      if (chance(0.5))
        dag.addEdge({ from: from.id, to: to.id, ...(chance(0.3) && { condition: "len(str(output)) % 2" }) });
  });
  return dag;
}
