import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { clientOf } from "../harness/client.js";
import { measures, number, spread, table } from "../harness/markdown.js";
import { takeSample } from "../harness/processes.js";
import { withStandIn } from "../harness/stand-in.js";
import { median, repeat, timed } from "../harness/timing.js";

const [SMALL, LARGE] = [1000, 1e9];
const ROUNDS = { warmUps: 0, repeats: 3 };

export const title = "Downloading a 1 GB output";

export async function sample(dir, baseUrl, token, size) {
  const runtime = clientOf(dir, { baseUrl, token });
  const { ms, result } = await timed(() => runtime.runAgent("acme/filmer", { prompt: size }));
  assert.equal(result.status, "succeeded", result.error?.message);
  assert.equal(statSync(result.output.value.path).size, Number(size));
  return { ms };
}

export function report({ name }) {
  const run = ({ prompt }, { file }) => file("film.mp4", { size: Number(prompt) });
  return withStandIn(
    ({ imageModel }) => [imageModel("acme/filmer", { run })],
    async ({ url, token }) => {
      const measure = async (size) => {
        const { warm } = await repeat(ROUNDS, () => takeSample(name, url, token, String(size)));
        return {
          MB: warm.map(({ peakMiB }) => (peakMiB * 2 ** 20) / 1e6),
          seconds: warm.map(({ ms }) => ms / 1000),
        };
      };
      const [small, large] = [await measure(SMALL), await measure(LARGE)];
      const added = median(large.MB) - median(small.MB);
      return [
        `${ROUNDS.repeats} fresh processes for each size.`,
        table(
          ["Output", "Peak MB", "Seconds"],
          [
            ["1 kB", spread(small.MB), spread(small.seconds)],
            ["1 GB", spread(large.MB), spread(large.seconds)],
          ],
        ),
        measures(["Added memory", `${number(added)} MB`]),
      ];
    },
  );
}
