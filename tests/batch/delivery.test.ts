import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { deliverRun, file, listTakes, workflow } from "@replicate-agent/engine";
import { describe, expect, it } from "vitest";
import { pen, treeOf } from "../support/pen.js";
import { batchWorld, echo } from "./support.js";

const picture = (save_as?: string, more = {}) => ({
  id: "picture",
  agent: "acme/pen",
  with: { prompt: "${{ topic }}" },
  save_as,
  ...more,
});
const clip = (save_as?: string) => ({
  id: "clip",
  agent: "acme/film",
  with: { prompt: "clip", image: "${{ output }}" },
  save_as,
});
/** A step whose text the check cannot foresee. It gives the cell `name`, with a full stop. */
const TITLE = { id: "title", agent: "acme/echo", with: { prompt: "${{ name }}" } };
const BY_TITLE = [TITLE, picture("${{ output[:-1] }}")];
const KEYED = { key: "sku" };

async function outWorld(...steps) {
  const models = [pen(), pen("acme/film", "mp4"), pen("acme/camera", "jpg"), echo("acme/echo")];
  const made = await batchWorld("    steps: [{ value: '1' }]", { models });
  const define = async (...edited) => {
    writeFileSync(
      join(made.dir, "demo.yaml"),
      JSON.stringify({ workflows: [{ name: "demo", steps: edited }] }),
    );
    await made.load("demo.yaml");
  };
  if (steps.length > 0) await define(...steps);
  const files = join(made.out, "files");
  return { ...made, define, files, tree: () => (existsSync(files) ? treeOf(files) : {}) };
}

describe("save_as in a batch", () => {
  it("keeps spaces and case, makes folders, and leaves other files in the row's folder", async () => {
    const { pass, tree, results, files, notices } = await outWorld(picture(), clip("Ads/${{ sku }} Spring"));
    await pass([{ sku: "A1", topic: "tea" }], KEYED);
    expect(tree()).toEqual({ "A1/picture.png": "tea #1", "Ads/A1 Spring.mp4": "clip #1" });
    expect([results()[0].output.path, notices()]).toEqual(["files/Ads/A1 Spring.mp4", []]);
    expect(statSync(join(files, "Ads/A1 Spring.mp4")).nlink).toBe(1);
  });

  it("saves text, data, several files and a pick, and repeats no extension", async () => {
    const { pass, tree } = await outWorld(
      { ...TITLE, save_as: "${{ sku }}" },
      { id: "notes", value: "'# ' + output", save_as: "${{ sku }}.md" },
      { id: "data", value: "[sku, 1]", save_as: "${{ sku }}" },
      picture("${{ sku }}"),
      { ...picture("v1.5 ${{ sku }}.JPEG"), id: "photo", agent: "acme/camera" },
      { id: "all", foreach: "['x', 'y']", steps: [{ agent: "acme/pen" }], save_as: "set" },
      { id: "best", value: "output[1]", save_as: "best" },
    );
    await pass([{ sku: "A1", name: "Tea", topic: "tea" }], KEYED);
    expect(tree()).toEqual({
      "A1.txt": "Tea.",
      "A1.md": "# Tea.",
      "A1.json": '[\n  "A1",\n  1\n]\n',
      "A1.png": "tea #1",
      "v1.5 A1.JPEG": "tea #1",
      "set_1.png": "x #1",
      "set_2.png": "y #1",
      "best.png": "y #1",
    });
  });

  it("buys nothing when it is added, changed or removed", async () => {
    const { pass, define, tree } = await outWorld(picture());
    const rows = [{ sku: "A1", topic: "tea" }];
    await pass(rows, KEYED);
    for (const [name, path] of [
      ["old/${{ sku }}", "old/A1.png"],
      ["${{ sku }}-x", "A1-x.png"],
      ["${{ sku }}-X", "A1-X.png"],
      [undefined, "A1/picture.png"],
    ]) {
      await define(picture(name));
      expect(await pass(rows, KEYED)).toMatchObject({ bought: [], forecast: { rows: 0 } });
      expect(tree()).toEqual({ [path]: "tea #1" });
    }
  });

  it("lets two rows swap their names", async () => {
    const { pass, tree, results, notices } = await outWorld(picture("${{ name }}"));
    const rows = (a, b) => [
      { sku: "1", name: a, topic: "tea" },
      { sku: "2", name: b, topic: "jam" },
    ];
    await pass(rows("x", "y"), KEYED);
    expect((await pass(rows("y", "x"), KEYED)).bought).toEqual([]);
    expect([tree(), notices()]).toEqual([{ "y.png": "tea #1", "x.png": "jam #1" }, []]);
    expect(results().map(({ output }) => output.path)).toEqual(["files/y.png", "files/x.png"]);
  });

  it("writes again a file that was deleted, under each of its names", async () => {
    const { pass, tree, files } = await outWorld(picture("one"), { value: "output", save_as: "two" });
    for (const name of ["one.png", "two.png", "one.png"]) {
      await pass([{ topic: "tea" }]);
      expect(tree()).toEqual({ "one.png": "tea #1", "two.png": "tea #1" });
      rmSync(join(files, name));
    }
  });
});

describe("a name that cannot be used", () => {
  const ROWS = [
    { sku: "a1", topic: "tea" },
    { sku: "A1", topic: "jam" },
  ];
  const each = (list, name) => ({ foreach: list, steps: [picture(name)] });
  it.each([
    [
      "leads out of the folder",
      [picture("../${{ sku }}")],
      ROWS,
      /cannot be an absolute path or contain "\.\."/,
    ],
    ["is an absolute path", [picture("/${{ sku }}")], ROWS, /cannot be an absolute path/],
    [
      "leads out in one row",
      [picture("${{ sku }}")],
      [ROWS[0], { sku: "x/../../y", topic: "t" }],
      /line 2: .*outside the folder/,
    ],
    ["leads out on Windows", [picture("${{ sku }}")], [{ sku: "C:\\x", topic: "t" }], /outside the folder/],
    ["is blank", [picture("${{ sku }}")], [{ sku: "", topic: "t" }], /cannot name a file/],
    ["reads an unknown column", [picture("${{ skew }}")], ROWS, /skew/],
    ["is a file", [picture(), clip("${{ output }}")], ROWS, /is a file/],
    [
      "is the same in two rows, case aside",
      [picture("${{ sku }}")],
      ROWS,
      /the same name.*lines 1, 2: "a1"/s,
    ],
    [
      "is the same for two steps",
      [picture("x"), picture("X", { id: "second" })],
      [ROWS[0]],
      /picture and second would both/,
    ],
    [
      "is the same for two items",
      [each("[1, 2]", "x")],
      [ROWS[0]],
      /foreach\[0\]\/picture and foreach\[1\]\/picture/,
    ],
    [
      "is the same for two cells",
      [{ matrix: { n: [1, 2] }, steps: [picture("x")] }],
      [ROWS[0]],
      /would both be saved/,
    ],
  ])("is refused with nothing spent if it %s", async (_, steps, rows, message) => {
    const { pass, define, standIn, out } = await outWorld();
    await expect(define(...steps).then(() => pass(rows))).rejects.toThrow(message);
    expect([standIn.predictions, existsSync(out)]).toEqual([[], false]);
  });

  it("is refused if a new row has the name of a finished one", async () => {
    const { pass, standIn } = await outWorld(picture("${{ sku }}"));
    await pass([ROWS[0]]);
    await expect(pass(ROWS)).rejects.toThrow(/the same name/);
    expect(standIn.predictions).toHaveLength(1);
  });

  it("is not one that two steps share if their files differ in type, or only one of them runs", async () => {
    const { pass, tree } = await outWorld(
      picture("x", { condition: "topic == 'tea'" }),
      picture("x", { id: "other", condition: "topic != 'tea'" }),
      clip("x"),
    );
    await pass([{ topic: "tea" }]);
    expect(tree()).toEqual({ "x.png": "tea #1", "x.mp4": "clip #1" });
  });

  it("is made safe if a model gives it", async () => {
    const names = {
      "../../up": "up.png",
      "/rooted/name": "rooted/name.png",
      "..\\back": "__back.png",
      'a:b*c?"d\u0007\u202e': "a_b_c_d_.png",
      ".hidden": "_hidden.png",
      con: "con_.png",
      "..": "picture.png",
      [`long${"é".repeat(300)}`]: `long${"é".repeat(98)}.png`,
    };
    const { pass, tree, notices, out } = await outWorld(...BY_TITLE);
    const { status } = await pass(Object.keys(names).map((name, n) => ({ name, topic: `t${n}` })));
    expect(status).toBe("succeeded");
    expect(tree()).toEqual(Object.fromEntries(Object.values(names).map((path, n) => [path, `t${n} #1`])));
    expect(readdirSync(out).sort()).toEqual([".batch.json", "files", "results.csv", "results.jsonl"]);
    expect(notices()).toEqual([expect.stringContaining("Saved under another name")]);
  });

  it("is numbered if models give it twice, and each file keeps its number", async () => {
    const { pass, tree, notices, results } = await outWorld(...BY_TITLE);
    const rows = ["Tea", "tea", "Tea"].map((name, n) => ({ name, topic: `t${n}` }));
    await pass(rows);
    const first = tree();
    expect(
      Object.keys(first)
        .map((path) => path.toLowerCase())
        .sort(),
    ).toEqual(["tea.2.png", "tea.3.png", "tea.png"]);
    expect(results().map(({ output }) => first[output.path.slice("files/".length)])).toEqual([
      "t0 #1",
      "t1 #1",
      "t2 #1",
    ]);

    await pass(rows.toReversed());
    expect([tree(), notices().length]).toEqual([first, 1]);
  });

  it("gives way to the usual name if its expression fails", async () => {
    const { pass, tree, notices } = await outWorld(TITLE, picture("${{ output.split('/')[1] }}"));
    expect((await pass([{ name: "a", topic: "tea" }])).status).toBe("succeeded");
    expect(tree()).toEqual({ "row-1/picture.png": "tea #1" });
    expect(notices()).toEqual([expect.stringContaining("The save_as of picture failed")]);
  });
});

describe("a batch's files", () => {
  it.each([
    ["with a key", KEYED],
    ["without a key", {}],
  ])("are gone for a row that changes and then fails, and are back with the row, %s", async (_, options) => {
    const { pass, tree } = await outWorld(picture("${{ sku }}"), clip());
    const rows = (topic) => [{ sku: "A1", topic }];
    await pass(rows("tea"), options);
    const first = tree();
    expect(Object.keys(first)).toHaveLength(2);

    expect([(await pass(rows("fail"), options)).status, tree()]).toEqual(["failed", {}]);
    expect([(await pass(rows("tea"), options)).bought, tree()]).toEqual([[], first]);
  });

  it("move with a row that an edit has replaced, and stay for one that was only removed", async () => {
    const { pass, tree } = await outWorld(picture());
    await pass(
      [
        { sku: "A1", topic: "tea" },
        { sku: "B2", topic: "jam" },
      ],
      KEYED,
    );
    for (const sku of ["A9", "A1"]) {
      expect((await pass([{ sku, topic: "tea" }], KEYED)).bought).toEqual([]);
      expect(tree()).toEqual({ [`${sku}/picture.png`]: "tea #1", "B2/picture.png": "jam #1" });
    }
  });

  it("are never replaced or removed once they are retouched, nor are the user's own", async () => {
    const { pass, tree, files, notices } = await outWorld(picture("${{ sku }}"));
    const rows = (topic) => ["A", "B", "C"].map((sku) => ({ sku, topic: `${topic} ${sku}` }));
    mkdirSync(files, { recursive: true });
    writeFileSync(join(files, "C.png"), "mine");
    await pass(rows("tea"), KEYED);
    expect(notices().join()).toContain('"files/C.png" as "files/C.2.png"');

    writeFileSync(join(files, "A.png"), "tea A #9");
    utimesSync(join(files, "B.png"), 1, 1);
    await pass(rows("jam"), KEYED);
    const own = { "A.png": "tea A #9", "C.png": "mine" };
    expect(tree()).toEqual({ ...own, "A.2.png": "jam A #1", "B.png": "jam B #1", "C.2.png": "jam C #1" });
    await pass(rows("fail"), KEYED);
    expect(tree()).toEqual(own);
  });

  it("keep an earlier take of which the state folder has lost its own copy", async () => {
    const { pass, tree, runtime } = await outWorld(picture("x"));
    const { rows } = await pass([{ sku: "A", topic: "tea" }], KEYED);
    const [take] = await listTakes(runtime.store, rows[0].run);
    rmSync(take.files[0]);
    await pass([{ sku: "A", topic: "jam" }], KEYED);
    expect(tree()).toEqual({ "x.png": "tea #1", "x.2.png": "jam #1" });
  });

  it("stay for the rows that a stopped pass does not come to", async () => {
    const { pass, tree } = await outWorld(picture("${{ sku }}"));
    const rows = (topic) => ["A", "B"].map((sku) => ({ sku, topic: `${topic} ${sku}` }));
    await pass(rows("tea"), KEYED);
    await pass(rows("jam"), { ...KEYED, limit: 1 });
    expect(tree()).toEqual({ "A.png": "jam A #1", "B.png": "tea B #1" });
  });

  it("are still the batch's after its folder is moved", async () => {
    const { pass, out, dir } = await outWorld(picture("x"));
    await pass([{ sku: "A", topic: "tea" }], KEYED);
    renameSync(out, join(dir, "moved"));
    await pass([{ sku: "A", topic: "jam" }], { ...KEYED, out: join(dir, "moved") });
    expect(treeOf(join(dir, "moved/files"))).toEqual({ "x.png": "jam #1" });
  });

  it("have their labels in their names in a matrix, and go when their cell does", async () => {
    const trial = (style) => ({
      id: "trial",
      matrix: { model: ["acme/pen"], style },
      steps: [picture(undefined, { agent: "${{ matrix.model }}", with: { prompt: "${{ matrix.style }}" } })],
    });
    const { pass, define, tree } = await outWorld(trial(["oil", "pen & ink"]));
    await pass([{ sku: "A" }], KEYED);
    await define(trial(["pen & ink"]));
    await pass([{ sku: "A" }], KEYED);
    expect(tree()).toEqual({ "A/trial_1_picture_pen_pen_ink.png": "pen & ink #1" });
  });
});

describe("deliverRun", () => {
  const poster = workflow([{ id: "picture", agent: "acme/pen", saveAs: "Poster" }]);

  it("replaces only the run's own earlier take", async () => {
    const { runtime, out } = await outWorld();
    const deliver = (result) => deliverRun(runtime.store, result, out);
    await deliver(await runtime.run(poster, "tea"));
    const second = await runtime.run(poster, "jam");
    expect(await deliver(second)).toEqual({
      files: [join(out, "Poster-2.png")],
      notices: [expect.stringContaining('"Poster.png" as "Poster-2.png"')],
    });

    await deliver(await runtime.redo(second.id, { step: "picture", workflow: poster }));
    expect(treeOf(out)).toEqual({ "Poster.png": "tea #1", "Poster-2.png": "jam #2" });
  });

  it("never takes the user's own file for a copy, although a step has passed it on", async () => {
    const { runtime, out, tool } = await outWorld();
    mkdirSync(out);
    writeFileSync(join(out, "photo.png"), "original");
    const keep = tool({ name: "keep", description: "Passes the photo on." }, () =>
      file(join(out, "photo.png")),
    );
    const named = (saveAs) => workflow([{ id: "photo", tool: keep, saveAs }]);

    const first = await runtime.run(named("photo"), {});
    await deliverRun(runtime.store, first, out);
    await deliverRun(runtime.store, await runtime.resume(first.id, { workflow: named("other") }), out);
    expect(treeOf(out)).toEqual({ "photo.png": "original", "other.png": "original" });
  });

  it("gives the named results of a run that waits, and takes away what is outdated", async () => {
    const { runtime, out } = await outWorld(picture("Picture"), { approval: "Good?" }, clip());
    const step = async (result) => (await deliverRun(runtime.store, result, out)) && treeOf(out);
    const paused = await runtime.run("demo", { topic: "tea" });
    const { id } = paused;
    expect(await step(paused)).toEqual({ "Picture.png": "tea #1" });
    expect(await step(await runtime.approve(id))).toEqual({ "Picture.png": "tea #1", "clip.mp4": "clip #1" });
    expect(await step(await runtime.redo(id, { step: "picture" }))).toEqual({ "Picture.png": "tea #2" });
    expect(await step(await runtime.use(id, { step: "picture", take: 1 }))).toEqual({
      "Picture.png": "tea #1",
      "clip.mp4": "clip #1",
    });
  });
});
