import { CONTENDERS } from "../contenders/index.js";
import { number } from "./markdown.js";
import { takeSample } from "./processes.js";
import { median } from "./timing.js";

/** A shared machine can run one process half as fast as the next, so the close contenders each get several. */
const TURNS = 5;
const CLOSEST_PEERS = 2;

/** Samples ours and each of the others, one process at a time. Then ours and the quickest peers take more turns. */
export async function contest(
  { name, peers },
  others,
  { turns = TURNS, sample = (id) => takeSample(name, id) } = {},
) {
  const samples = new Map();
  for (const id of peers ? ["ours", ...others] : ["ours"]) samples.set(id, [await sample(id)]);
  const firstTime = (id) => median(samples.get(id)[0].warm);
  const peersBySpeed = [...samples.keys()]
    .filter((id) => id !== "ours" && !CONTENDERS[id].isBaseline)
    .sort((a, b) => firstTime(a) - firstTime(b));
  for (let turn = 1; turn < turns; turn += 1) {
    for (const id of ["ours", ...peersBySpeed.slice(0, CLOSEST_PEERS)])
      samples.get(id).push(await sample(id));
  }
  return Array.from(samples, ([id, taken]) => ({
    ...CONTENDERS[id],
    warm: taken.flatMap(({ warm }) => warm),
    cold: median(taken.map(({ cold }) => cold)),
    peakMiB: median(taken.map(({ peakMiB }) => peakMiB)),
  }));
}

/** A row for `measures` that says how many times lower our `cost` is than the best peer's. Baselines are left out. */
export function ratioToBestPeer([ours, ...others], what, cost = ({ warm }) => median(warm)) {
  const [best] = others.filter(({ isBaseline }) => !isBaseline).sort((a, b) => cost(a) - cost(b));
  const ratio = cost(best) / cost(ours);
  return [`${what}, against ${best.label}`, `${number(ratio)}×`];
}
