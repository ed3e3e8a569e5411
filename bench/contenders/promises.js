export function open() {
  return { dag: (nodes) => ({ run: async (input) => ({ output: await wire(nodes, input) }) }) };
}

/** Starts each node as soon as its parents have finished, and gives the last node's value. */
export function wire(nodes, input) {
  const values = new Map();
  for (const { id, parents, step } of nodes) {
    const ready = Promise.all(parents.map((parent) => values.get(parent)));
    values.set(
      id,
      ready.then(([first = input]) => step(first)),
    );
  }
  return values.get(nodes.at(-1).id);
}
