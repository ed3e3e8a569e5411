import { expect, inject, it } from "vitest";
import { ONE_CLIENT, project } from "../mcp/support.js";
import { WRITER } from "../support/world.js";
import { cluster, SLOW, until, workflows } from "./support/cluster.js";

const STEPS = [SLOW, WRITER].map((agent) => ({ agent, with: { prompt: "${{ topic }}" } }));
const TEA = { topic: "tea" };

/** A call through an MCP server, whose first job is running on a worker. */
async function midCall() {
  const context = await cluster(workflows({ demo: STEPS }));
  const { standIn, cwd, env } = context;
  await context.startWorker();
  const server = await project({});
  const flags = ["--temporal", inject("temporal")];
  const connect = () => server.connect(ONE_CLIENT, { flags, cwd, env });
  const connection = await connect();
  const stop = new AbortController();
  connection.call("demo", TEA, { signal: stop.signal }).catch(() => {});
  await until(() => context.count("get") > 0);
  const [{ id }] = await context.json("runs", "list");
  return {
    ...context,
    id,
    connect,
    connection,
    cancel: () => stop.abort(),
    bought: () => standIn.predictions.map(({ model }) => model),
    async stopped() {
      await until(async () => (await context.json("runs", "list"))[0].status !== "running");
      return context.json("runs", "show", id);
    },
  };
}

it("drains the run of a canceled MCP request on the workers, and carries it on for a repeat", async () => {
  const { id, standIn, connection, cancel, finish, bought, stopped, histories } = await midCall();
  cancel();
  await until(async () =>
    (await histories(id)).some(({ events }) =>
      events.some((event) => event.workflowExecutionSignaledEventAttributes),
    ),
  );
  finish();
  expect(await stopped()).toMatchObject({ status: "paused", error: { code: "drained" } });
  expect(bought()).toEqual([SLOW]);

  standIn.expire();
  expect((await connection.call("demo", TEA)).structuredContent).toMatchObject({ id, status: "succeeded" });
  expect(bought()).toEqual([SLOW, WRITER]);
});

it("leaves a run to the workers when the MCP client closes", async () => {
  const { id, connect, connection, finish, bought, stopped } = await midCall();
  await connection.client.close();
  finish();
  expect(await stopped()).toMatchObject({ status: "succeeded" });
  const { call } = await connect();
  expect((await call("demo", TEA)).structuredContent).toMatchObject({ id, status: "succeeded" });
  expect(bought()).toEqual([SLOW, WRITER]);
});
