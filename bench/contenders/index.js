// A contender's `open(dir)` keeps runs on disk in that folder, and returns some of these functions:
//   chain(ids, step)          each step gets the value of the one before
//   fanOut(ids, step, join)   each step gets the input, and `join` the list of their values
//   dag(nodes)                each `{ id, parents, step }` follows its parents; the last one gives the output
// Each builds a flow: `run(input)` gives `{ id, output }`, and `recorded(id)` counts the run's steps in the store.

export const CONTENDERS = {
  ours: { label: "replicate-agent" },
  "langgraph-functional": { label: "LangGraph, functional API" },
  "langgraph-graph": { label: "LangGraph, StateGraph" },
  mastra: { label: "Mastra" },
  "mastra-v2": { label: "Mastra, storage version 2" },
  "mastra-foreach": { label: "Mastra, foreach" },
  "mastra-loop": { label: "Mastra, a loop, which keeps only its last round", isBaseline: true },
  promises: { label: "Promises wired by hand", isBaseline: true },
  langgraph: { label: "LangGraph" },
};

export const LANGGRAPH = ["langgraph-functional", "langgraph-graph"];

export function loadContender(id) {
  return import(`./${id}.js`);
}
