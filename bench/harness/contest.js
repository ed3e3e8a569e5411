import { CONTENDERS } from "../contenders/index.js";
import { number } from "./markdown.js";
import { takeSample } from "./processes.js";
import { median } from "./timing.js";

/** Samples ours and then each of the others, one process at a time. */
export async function contest({ name, peers }, others, sample = (id) => takeSample(name, id)) {
  const results = [];
  for (const id of peers ? ["ours", ...others] : ["ours"]) {
    const { label, isFloor = false } = CONTENDERS[id];
    results.push({ label, isFloor, ...(await sample(id)) });
  }
  return results;
}

/** The target row for how many times lower our `cost` is than the best peer's. A floor is not a peer. */
export function lead([ours, ...others], what, times, cost = ({ warm }) => median(warm)) {
  const [best] = others.filter(({ isFloor }) => !isFloor).sort((a, b) => cost(a) - cost(b));
  const ratio = cost(best) / cost(ours);
  return [`${what}, against ${best.label}`, `${number(ratio)}×`, `at least ${times}×`, ratio >= times];
}
