import { expect, it } from "vitest";
import { all, brief, definitionsOf, expectNumbered, kept, studioOf, WORKFLOWS } from "../service/support.js";
import { cluster, SLOW, until } from "./support/cluster.js";

const TEA = { topic: "tea" };

async function servedCluster(workerOptions = {}) {
  const context = await cluster(definitionsOf(WORKFLOWS));
  await context.startWorker(workerOptions);
  return {
    ...context,
    studio: () => studioOf(context.start("studio", "--port", "0")),
    prompts: () => context.standIn.predictions.map(({ input }) => input.prompt),
  };
}

it("gives a key one run over two servers, and every listener the same events, although a server is killed", async () => {
  const { studio, finish, prompts, standIn } = await servedCluster();
  const [first, second] = await Promise.all([studio(), studio()]);
  const request = [
    { workflow: "essay", input: TEA, labels: { customer: "acme" } },
    { headers: { "idempotency-key": "k" } },
  ];
  const replies = await Promise.all(
    Array.from({ length: 10 }, (_, n) => [first, second][n % 2].post("/runs", ...request)),
  );
  const [{ id }] = replies;
  expect(replies).toEqual(replies.map(() => ({ id })));

  const listening = all(second.stream(id));
  await until(() => standIn.predictions.some(({ model }) => model === SLOW));
  await first.kill("SIGKILL");
  finish();
  const events = kept(await listening);
  const steps = ["draft", "think", "polish"].flatMap((step) => [
    `step.started ${step}`,
    `step.succeeded ${step}`,
  ]);
  expect(brief(events)).toEqual(["run.started", ...steps, "run.finished succeeded"]);
  expectNumbered(events);
  expect(await all(second.stream(id, { headers: { "last-event-id": "3" } }))).toEqual(events.slice(3));
  expect((await second.get("/runs?label=customer=acme")).runs).toMatchObject([{ id, cost: { usd: 0.03 } }]);
  expect(prompts()).toHaveLength(3);
});

it("takes an upload, a review link's rejection and answers to a run that is at work", async () => {
  const { studio, finish, prompts } = await servedCluster();
  const server = await studio();
  const restyled = await server.run("restyle", { photo: (await server.upload("a photo")).url });
  expect((await server.send("GET", restyled.approvals[0].files[0])).status).toBe(200);

  const id = await server.start("branches");
  const as = { as: (await server.post("/links", { run: id, budget: 0.04 })).token };
  const [first, second] = await until(async () => {
    const { approvals } = await server.get("/approvals", as);
    return approvals.length === 2 && approvals;
  });
  const reject = ({ question }) => server.call("POST", `/runs/${id}/reject`, { question }, as);
  expect((await Promise.all([reject(first), reject(first)])).map(({ status }) => status).sort()).toEqual([
    202, 409,
  ]);
  expect((await reject(second)).body.code).toBe("link_limit");
  await server.post(`/runs/${id}/approve`, { question: second.question }, as);
  finish();
  expect(await server.stopped(id)).toMatchObject({ status: "paused", approvals: [{ step: first.step }] });
  expect(prompts().sort()).toEqual(["caption 2", "restyle", "scene 1", "scene 1", "scene 2", "think tea"]);
});

it("says why the workers have refused a run", async () => {
  const { studio } = await servedCluster({ own: definitionsOf({ note: WORKFLOWS.essay }) });
  const server = await studio();
  const id = await server.start("note");
  expect(await until(async () => (await server.get(`/runs/${id}`)).error)).toMatchObject({
    code: "worker_refused",
  });
});
