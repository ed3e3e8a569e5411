import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { imageModel } from "@replicate-agent/testing";
import { describe, expect, test } from "vitest";
import { animator, commandsIn, FILMS } from "./film.js";
import { HOSTILE, project } from "./support.js";

const BATCH = ["workflows", "batch", "film", "--input", "rows.json", "--out", "my out", "--key", "id"];

async function studio(files = {}, models = []) {
  const clips = animator();
  const rows = JSON.stringify(["a", "b"].map((id) => ({ id, asks: false })));
  const made = await project({
    durationMs: 0,
    models: [clips.model, ...models],
    files: { "replicate-agent.yaml": FILMS, "rows.json": rows, ...files },
  });
  /** Runs a command, and gives with its result the models that it paid for and all that it printed. */
  const pay = async (...args: string[]) => {
    const before = made.standIn.predictions.length;
    const result = await made.run(args);
    const bought = made.standIn.predictions.slice(before).map(({ model }) => model.replace("acme/", ""));
    return { ...result, bought, text: result.stdout + result.stderr };
  };
  return {
    ...made,
    clips,
    pay,
    async begin(workflow: string, input: object, ...flags: string[]) {
      const result = await pay("workflows", "run", workflow, "--input", JSON.stringify(input), ...flags);
      return { ...result, id: /Run: (\w+)/.exec(result.stdout)[1] };
    },
    output: async (id: string) => (await made.json(["runs", "show", id])).output,
    /** Runs each of these commands three times, and gives all that they bought. */
    async follow(commands: string[][]) {
      expect(commands).not.toEqual([]);
      const bought = [];
      for (const command of [commands, commands, commands].flat())
        bought.push(...(await pay(...command)).bought);
      return bought;
    },
  };
}

const verb = (name: string) => (command: string[]) => command[1] === name;

describe("runs redo, takes and use", () => {
  test("one picture of four costs two predictions, and its first take comes back for none", async () => {
    const { begin, pay, json, output } = await studio();
    const { id } = await begin("film", { asks: true });
    expect(await pay("runs", "approve", id, "--all")).toMatchObject({
      code: 0,
      bought: Array(4).fill("animator"),
    });
    const first = await output(id);

    const dry = await pay("runs", "redo", id, "scenes[2]/picture", "--dry-run");
    expect(dry).toMatchObject({ code: 0, bought: [] });
    expect(dry.stdout).toMatch(
      /Redo scenes\[2\]\/picture, take 2.*\n {2}Item: a fox\n {2}Prompt: a fox\nForecast: \$0\.54/,
    );
    expect(await json(["runs", "redo", id, "scenes/picture", "--dry-run"])).toMatchObject({ usd: 2.16 });

    const redone = await pay(
      "runs",
      "redo",
      id,
      "scenes[2]/picture",
      "--note",
      "at night",
      "--set",
      "seed=7",
    );
    expect(redone).toMatchObject({ code: 3, bought: ["painter"] });
    expect(redone.stdout).toMatch(/^Redo scenes\[2\].*Forecast: .*Running Workflow/s);
    expect(await pay("runs", "approve", id)).toMatchObject({ code: 0, bought: ["animator"] });
    expect((await output(id)).map(({ sha256 }, at) => sha256 === first[at].sha256)).toEqual([
      true,
      true,
      false,
      true,
    ]);
    expect((await pay("runs", "resume", id)).bought).toEqual([]);

    const takes = await json(["runs", "takes", id, "scenes[2]/picture"]);
    expect(takes).toMatchObject([
      { take: 1, current: false, note: null, input: { prompt: "a fox" }, cost: { usd: 0.04 } },
      { take: 2, current: true, note: "at night", input: { prompt: "a fox\nat night", seed: 7 } },
    ]);
    const { stdout } = await pay("runs", "takes", id, "scenes[2]/picture");
    expect(stdout).toMatch(
      /Take 1: acme\/painter · \$0\.04.*Take 2 \(current\).*Note: at night\n {4}Set: seed=7/s,
    );
    for (const { value } of takes) expect(stdout).toContain(`File: ${value.path}\n    Prompt: a fox`);

    expect(await pay("runs", "use", id, "scenes[2]/picture", "--take", "1")).toMatchObject({
      code: 0,
      bought: [],
    });
    expect(await pay("runs", "resume", id)).toMatchObject({ code: 0, bought: [] });
    expect(await output(id)).toEqual(first);
  });

  test("a redo that is killed is finished by the resume that runs show prints", async () => {
    const { begin, start, standIn, clips, pay, follow, json } = await studio();
    const { id } = await begin("film", { asks: false });
    const release = clips.hold();
    const { child, done } = start(["runs", "redo", id, "scenes[0]/picture"]);
    await standIn.waitFor(() => standIn.predictions.length === 10);
    child.kill("SIGKILL");
    await done;
    release();
    expect(await follow(commandsIn((await pay("runs", "show", id)).text))).toEqual([]);
    expect(await json(["runs", "takes", id, "scenes[0]/clip"])).toMatchObject([
      { current: false },
      { current: true },
    ]);
  });

  test("mistakes are refused, with nothing spent or lost", async () => {
    const { begin, pay, output } = await studio();
    const { id } = await begin("film", { asks: false }, "--budget", "2.2");
    const first = await output(id);
    const picture = [id, "scenes[1]/picture"];
    for (const [args, message] of [
      [["redo", id, "scenes[1]/pictur"], /pictur/],
      [["redo", id, "scenes[9]/picture"], /scenes\[9\]/],
      [["takes", id, "nothing"], /nothing/],
      [["use", ...picture, "--take", "2"], /take/],
      [["use", ...picture], /--take/],
      [["redo", ...picture], /budget/],
      [["redo", ...picture, "--budget", "9", "--set", "sed=7"], /sed/],
      [["redo", ...picture, "--set", "seed"], /NAME=VALUE/],
      [["approve", id, "--all", "--pick", "1"], /--all/],
    ] as const) {
      expect(await pay("runs", ...args), args.join(" ")).toMatchObject({
        code: 2,
        bought: [],
        stderr: expect.stringMatching(message),
      });
    }
    expect(await output(id)).toEqual(first);
  });

  test("a row's takes last through its batch's next passes, which deliver only the current one", async () => {
    const { pay, json, read, dir } = await studio();
    await pay(...BATCH);
    const delivered = () => {
      const folder = "my out/files/b";
      return readdirSync(join(dir, folder)).map((name) => [name, read(`${folder}/${name}`).toString("hex")]);
    };
    const first = delivered();
    const [, { id, key }] = await json(["runs", "list", "--batch", "my out"]);
    expect(key).toBe("b");

    const redone = await pay("runs", "redo", id, "scenes[2]/picture");
    expect(redone).toMatchObject({
      bought: ["painter", "animator"],
      stderr: expect.stringContaining("next pass"),
    });
    expect((await pay(...BATCH)).bought).toEqual([]);
    expect(
      delivered().filter(([name, bytes], at) => name !== first[at][0] || bytes !== first[at][1]),
    ).toHaveLength(2);
    await pay("runs", "use", id, "scenes[2]/picture", "--take", "1");
    expect((await pay(...BATCH)).bought).toEqual([]);
    expect(delivered()).toEqual(first);
    expect((await pay(...BATCH, "--redo", "scenes[2]/picture", "--only", "a")).bought).toEqual([
      "painter",
      "animator",
    ]);
  });
});

describe("following the printed commands, again and again", () => {
  test("two rejections and an approval buy three pictures and one clip", async () => {
    const { begin, pay, follow, standIn, output, json } = await studio();
    const first = await begin("approved", { topic: `a fox ${HOSTILE}` });
    const [{ files }] = await json(["runs", "takes", first.id, "picture"]);
    expect(first.stdout).toContain(`check: Good?\n  picture, take 1: acme/painter · $0.04`);
    expect(first.stdout).toContain(`    File: ${files[0]}\n    Prompt: a fox safe text\n`);

    const [reject] = commandsIn(first.text).filter(verb("reject"));
    const second = await pay(...reject, "--note", "at night");
    expect(second).toMatchObject({ code: 3, bought: ["painter"] });
    expect(standIn.predictions[1].input.prompt).toMatch(/\nat night$/);
    expect(await follow(commandsIn(first.text))).toEqual([]);

    expect(await follow(commandsIn(second.text).filter(verb("reject")))).toEqual(["painter"]);
    const third = await pay("runs", "show", first.id);
    expect(await follow(commandsIn(third.text).filter(verb("approve")))).toEqual(["animator"]);
    const approved = await output(first.id);
    expect(await follow(commandsIn(first.text + second.text + third.text))).toEqual([]);
    expect(await output(first.id)).toEqual(approved);
  }, 180_000);

  test("a redo that failed is finished, and no further take is bought", async () => {
    const { begin, pay, follow, clips } = await studio();
    const { id } = await begin("film", { asks: false });
    clips.fail();
    const failed = await pay("runs", "redo", id, "scenes[1]/picture");
    expect(failed).toMatchObject({ code: 1, bought: ["painter", "animator"] });
    clips.mend();
    expect(await follow(commandsIn(failed.text))).toEqual(["animator"]);
  });

  test("a batch's redo never replaces the take that was approved after it", async () => {
    const { pay, follow, json } = await studio({ "rows.json": '[{ "id": "a", "topic": "a fox" }]' });
    const batch = BATCH.with(2, "approved");
    await pay(...batch);
    const redone = await pay(...batch, "--redo", "picture");
    expect(redone).toMatchObject({ code: 3, bought: ["painter"] });
    expect(redone.text).not.toMatch(/same command|run it again|--redo/i);
    const printed = commandsIn(redone.text);
    expect(printed.filter(verb("batch"))).toEqual([batch]);
    expect(await follow(printed.filter(verb("batch")))).toEqual([]);
    expect(await follow(printed)).toEqual(["animator"]);
    const [{ id, status }] = await json(["runs", "list"]);
    expect([status, await json(["runs", "takes", id, "picture"])]).toMatchObject([
      "succeeded",
      [{}, { current: true }],
    ]);
    expect((await pay(...batch, "--redo", "picture")).bought).toEqual(["painter"]);
  }, 180_000);

  test("a batch's redo that is stopped before every row's turn is finished by the pass that it prints", async () => {
    const { pay, start, follow, clips, standIn } = await studio();
    await pay(...BATCH);
    const release = clips.hold();
    const { child, done } = start([...BATCH, "--redo", "scenes[0]/picture", "--concurrency", "1"]);
    await standIn.waitFor(() => standIn.predictions.length === 18);
    child.kill("SIGTERM");
    const { stdout } = await done;
    release();
    expect(await follow(commandsIn(stdout))).toEqual(["painter", "animator"]);
  });
});

test("a matrix's results and choices have their labels, cost and time wherever they are shown", async () => {
  const yaml = `workflows:
  - name: compare
    steps:
      - id: trial
        matrix: { model: [acme/painter, acme/sketcher], style: [photo, ink] }
        steps: [{ id: picture, agent: "\${{ matrix.model }}", estimated_cost: 0.04, with: { prompt: "a fox, \${{ matrix.style }}" } }]
      - { approval: "Which one?", choose: output }`;
  const { begin, pay } = await studio({ "replicate-agent.yaml": yaml }, [imageModel("acme/sketcher")]);
  const ran = await begin("compare", {});
  expect(ran.bought).toHaveLength(4);
  expect(ran.stdout).toContain("✓ trial[3]/picture (model=acme/sketcher, style=ink)");
  for (const { stdout } of [ran, await pay("runs", "show", ran.id)]) {
    expect(stdout).toMatch(
      /CELL +MODEL +STYLE +COST +TIME +RESULT\n(trial\[\d\] +acme\/\w+ +\w+ +\$0\.04 +\d+m?s +\S+\.png\n){4}/,
    );
    expect(stdout).toMatch(
      / {2}4\. model=acme\/sketcher, style=ink\n +File: \S+\n +Prompt: a fox, ink\n.*acme\/sketcher · \$0\.04/,
    );
    for (const [, path] of stdout.matchAll(/File: (\S+)/g)) expect(existsSync(path)).toBe(true);
  }
});

test("runs list shows a batch as one line, and its rows by key on request", async () => {
  const { pay, begin, json } = await studio();
  await pay(...BATCH);
  const { id } = await begin("approved", { topic: "a fox" });
  const [, run, batch, rest] = (await pay("runs", "list")).stdout.split("\n");
  expect([run, batch, rest]).toEqual([
    expect.stringContaining(id),
    expect.stringMatching(/film +succeeded .* \$4\.32 +2 rows, 2 done, in .*my out$/),
    "",
  ]);
  const [batchId] = batch.split(" ");
  const [command] = commandsIn((await pay("runs", "show", batchId)).text);
  expect((await pay(...command)).stdout).toMatch(/^KEY +ID.*\na +\w+ +film +succeeded .*\$2\.16\nb .*\n$/);
  expect((await json(["runs", "list"])).map(({ key }) => key).sort()).toEqual(["a", "b", undefined]);
  expect(await pay("runs", "list", "--batch", "elsewhere")).toMatchObject({ code: 2 });
});
