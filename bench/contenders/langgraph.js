// What LangGraph's two APIs share.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";

export async function openCheckpointer(dir) {
  return SqliteSaver.fromConnString(join(dir, "checkpoints.db"));
}

export function threadOf(id) {
  return { configurable: { thread_id: id } };
}

/** `async`, the default, is the fastest durability that saves every step: `exit` saves only at the end. */
export async function invoke(graph, input) {
  const id = randomUUID();
  const output = await graph.invoke(input, { ...threadOf(id), durability: "async", recursionLimit: 100_000 });
  return { id, output };
}
