// A workflow contender's `open(dir)` keeps runs on disk there, or in memory without one, and gives some of:
//   chain(ids, step)          each step gets the value of the one before
//   fanOut(ids, step, join)   each step gets the input, and `join` the list of their values
//   dag(nodes)                each `{ id, parents, step }` follows its parents; the last one gives the output
// Each builds a flow: `run(input)` gives `{ id, output }`, and `recorded(id)` counts the run's steps in the store.
// An expression contender's `compile()` gives a function of `{ output, data }`.

export const CONTENDERS = {
  ours: { label: "replicate-agent" },
  "langgraph-functional": { label: "LangGraph, functional API" },
  "langgraph-graph": { label: "LangGraph, StateGraph" },
  mastra: { label: "Mastra" },
  "mastra-v2": { label: "Mastra, storage version 2" },
  "mastra-foreach": { label: "Mastra, foreach" },
  "mastra-loop": { label: "Mastra, a loop, which keeps only its last round", isFloor: true },
  "p-graph": { label: "p-graph, which records nothing", isFloor: true },
  promises: { label: "Promises wired by hand", isFloor: true },
  filtrex: { label: "filtrex" },
  "cel-js": { label: "cel-js" },
  "expr-eval": { label: "expr-eval" },
  langgraph: { label: "LangGraph" },
};

export const LANGGRAPH = ["langgraph-functional", "langgraph-graph"];

export function loadContender(id) {
  return import(`./${id}.js`);
}
