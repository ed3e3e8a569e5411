import assert from "node:assert/strict";
import { measures, number, spread, table } from "../harness/markdown.js";
import { withStandIn } from "../harness/stand-in.js";
import { withStudio } from "../harness/studio.js";
import { median } from "../harness/timing.js";

const IN_FLIGHT = 500;
const STORE_SIZES = [2000, 20_000];
const PAGE_ROUNDS = 200;
const FILES = {
  "replicate-agent.yaml": `
workflows:
  - name: essay
    steps:
      - { agent: acme/writer, input_map: { prompt: topic }, estimated_cost: 0.01 }
      - { agent: acme/slow, estimated_cost: 0.01 }
      - { agent: acme/writer, estimated_cost: 0.01 }
  - name: note
    steps:
      - { agent: acme/writer, input_map: { prompt: topic }, estimated_cost: 0.01 }
`,
};

export const title = "The HTTP API";

export async function report() {
  const { seconds, peakBytes } = await measureInFlight();
  return [
    `${IN_FLIGHT} runs of three steps on one server, each with a listener. Their second steps are held until all are in flight.`,
    measures(
      ["All finished after", `${number(seconds)} s`],
      ["The server's peak memory", `${number(peakBytes / 1e6)} MB`],
    ),
    `Milliseconds for a page of 50 runs, over ${PAGE_ROUNDS} requests to each of two servers in turn.`,
    await measurePages(),
  ];
}

function measureInFlight() {
  let release;
  const allInFlight = new Promise((resolve) => {
    release = resolve;
  });
  const slowReply = (_, { index }) => {
    if (index === IN_FLIGHT - 1) release();
    return allInFlight.then(() => "An answer that took its time.");
  };
  const models = ({ textModel }) => [textModel("acme/writer"), textModel("acme/slow", { reply: slowReply })];

  return withStandIn(models, (standIn) =>
    withStudio(standIn, FILES, ["--concurrency", `${IN_FLIGHT}`], async ({ send, stop }) => {
      const startedAt = performance.now();
      const follow = async (_, n) => {
        const { id } = await (
          await send("/runs", { workflow: "essay", input: { topic: `topic ${n}` } })
        ).json();
        const stream = await (await send(`/runs/${id}/events`)).text();
        const events = Array.from(stream.matchAll(/^id: .*\ndata: (.*)$/gm), ([, data]) => JSON.parse(data));
        assert.deepEqual(
          events.map(({ seq }) => seq),
          events.map((_, index) => index + 1),
        );
        assert.equal(events.at(-1).status, "succeeded");
      };
      await Promise.all(Array.from({ length: IN_FLIGHT }, follow));
      assert.equal(standIn.predictions.length, 3 * IN_FLIGHT);
      return { seconds: (performance.now() - startedAt) / 1000, peakBytes: (await stop()).peakBytes };
    }),
  );
}

function measurePages() {
  const filled = (standIn, size, use) =>
    withStudio(standIn, FILES, ["--offline"], async (server) => {
      let made = 0;
      const makeRuns = async () => {
        while (made < size) {
          made += 1;
          const run = {
            workflow: "note",
            input: { topic: `topic ${made}` },
            labels: { customer: `c${made % 10}` },
          };
          assert.equal((await server.send("/runs", run).then((reply) => reply.json())).id.length, 12);
        }
      };
      await Promise.all(Array.from({ length: 20 }, makeRuns));
      return use(server);
    });

  return withStandIn(
    () => [],
    (standIn) =>
      filled(standIn, STORE_SIZES[0], (small) =>
        filled(standIn, STORE_SIZES[1], (large) => comparePages([small, large])),
      ),
  );
}

async function comparePages(servers) {
  const cursors = await Promise.all(
    servers.map((server, index) => cursorAfter(server, STORE_SIZES[index] / 2)),
  );
  const queries = {
    "The newest": () => "",
    "From the middle": (index) => `cursor=${cursors[index]}`,
    "By status": () => "status=succeeded",
    "By workflow": () => "workflow=note",
    "By label": () => "label=customer=c3",
    "By a status that no run has": () => "status=failed",
  };

  const rows = [];
  for (const [name, queryOf] of Object.entries(queries)) {
    const times = servers.map(() => []);
    for (let round = 0; round < PAGE_ROUNDS; round += 1) {
      for (const [index, { send }] of servers.entries()) {
        const startedAt = performance.now();
        const { runs } = await (await send(`/runs?${queryOf(index)}`)).json();
        times[index].push(performance.now() - startedAt);
        assert.equal(runs.length, queryOf(index).endsWith("failed") ? 0 : 50);
      }
    }
    rows.push([
      name,
      ...times.map((each) => spread(each, 2)),
      number(median(times[1]) / median(times[0]), 2),
    ]);
  }
  return table(["Page", ...STORE_SIZES.map((size) => `With ${number(size)} runs`), "Ratio"], rows);
}

async function cursorAfter({ send }, count) {
  let cursor;
  for (let passed = 0; passed < count; passed += 200)
    cursor = (await (await send(`/runs?limit=200${cursor ? `&cursor=${cursor}` : ""}`)).json()).next;
  return cursor;
}
