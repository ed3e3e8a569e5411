// A graph is a list of `{ id, parents }`, with parents before their children.

/** Numbers from 0 up to 1, the same for the same seed. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

export function stepIds(size) {
  return Array.from({ length: size }, (_, index) => `s${index}`);
}

/** Each node follows the one above it and a random one of that layer. The last node joins all that have no child. */
export function layeredGraph(size, width) {
  const random = seeded(1);
  const above = (index) => [
    index - width,
    (Math.floor(index / width) - 1) * width + Math.floor(random() * width),
  ];
  const nodes = graphOf(size - 1, (index) => (index < width ? [] : above(index)));
  const withChild = new Set(nodes.flatMap(({ parents }) => parents));
  return [...nodes, { id: "last", parents: nodes.map(({ id }) => id).filter((id) => !withChild.has(id)) }];
}

export function edgesOf(nodes) {
  return nodes.flatMap(({ id, parents }) => parents.map((from) => ({ from, to: id })));
}

function graphOf(size, parentsOf) {
  const ids = stepIds(size);
  return ids.map((id, index) => ({
    id,
    parents: [...new Set(parentsOf(index))].map((parent) => ids[parent]),
  }));
}
