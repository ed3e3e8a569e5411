export async function timed(action) {
  const startedAt = performance.now();
  const result = await action();
  return { ms: performance.now() - startedAt, result };
}

/** Calls `once` for each warm-up and repeat. `cold` is the first warm-up's figure, and `warm` lists the repeats'. */
export async function repeat({ warmUps, repeats }, once) {
  const figures = [];
  for (let round = 0; round < warmUps + repeats; round += 1) figures.push(await once());
  return { cold: figures[0], warm: figures.slice(warmUps) };
}

export function describeRounds({ warmUps, repeats }) {
  return `${repeats} repeats after ${warmUps} to warm up.`;
}

export function median(figures) {
  const sorted = figures.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}
