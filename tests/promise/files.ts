import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { imageModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { modelWith, PAINTER, URI, WRITER } from "../support/world.js";
import {
  BATCH,
  clockMovedBy,
  define,
  filesUnder,
  type Open,
  printed,
  RUN,
  rows,
  runWith,
} from "./support.js";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const LOOKER = "acme/looker";
const looker = () => modelWith(LOOKER, { image: URI }, () => "seen", { required: ["image"] });
const REVIEWED = define([{ agent: PAINTER }, { approval: "Good?" }, { agent: LOOKER }]);
const DAMAGE = [
  ["truncated", (path) => truncateSync(path, 10)],
  ["deleted", (path) => rmSync(path)],
  ["overwritten", (path) => writeFileSync(path, readFileSync(path).reverse())],
] as const;

export function fileCases(open: Open) {
  describe("a picture on another host", () => {
    const models = [imageModel(PAINTER, { run: (_, { presignedFile }) => presignedFile(PNG) })];

    it("is downloaded, and gets its type from its bytes", async () => {
      const { result, dir } = await open({ files: define([{ agent: PAINTER }]), models });
      expect((await result([...RUN, "--out", "out"])).output.value.mediaType).toBe("image/png");
      expect(readFileSync(join(dir, "out/painter.png"))).toEqual(PNG);
    });

    it("is still collected by its link after the prediction's output has expired", async () => {
      const { standIn, start, result, bought } = await open({ files: define([{ agent: PAINTER }]), models });
      const restore = standIn.inject({ route: "download", status: 404, times: Infinity });
      expect((await start(RUN).done).code).toBe(3);
      restore();
      standIn.expire();
      expect([(await result(RUN)).output.value.sha256, bought()]).toEqual([sha256(PNG), 1]);
    });
  });

  it("a link that answers with nothing pauses the run, which can then give the job up", async () => {
    const { standIn, result, bought } = await open({ files: define([{ agent: PAINTER }]) });
    standIn.inject({ route: "download", status: 200, body: "", times: 2 });
    const { id, code, told } = await result(RUN);
    expect([code, told, (await result(RUN)).code, bought()]).toEqual([
      3,
      expect.stringContaining("--buy-again"),
      3,
      1,
    ]);
    expect([(await result(["runs", "resume", id, "--buy-again"])).code, bought()]).toEqual([0, 2]);
  });

  it("a photo that is removed after one step has read it still reaches a later one", async () => {
    const look = { agent: LOOKER, with: { image: "${{ photo }}" } };
    const { standIn, result, write, dir } = await open({
      files: define([look, { approval: "Go?" }, look]),
      models: [looker()],
    });
    write("photo.png", "photo");
    const { id } = await result(runWith({ photo: "photo.png" }));
    rmSync(join(dir, "photo.png"));
    expect([(await result(["runs", "approve", id])).code, standIn.uploads.at(-1).sha256]).toEqual([
      0,
      sha256("photo"),
    ]);
  });

  it("pictures that only nested steps hold are kept by pruning until --out has copied them", async () => {
    const { result, json, dir } = await open({
      files: define([{ foreach: "input", steps: [{ agent: PAINTER }, { agent: LOOKER }] }]),
      models: [looker()],
    });
    const { id } = await result(runWith(["a", "b"]));
    const prune = () => json(["runs", "prune", "--older-than", "0"]);
    expect((await prune()).kept).toEqual([id]);
    await result(["runs", "resume", id, "--out", "out"]);
    expect([filesUnder(join(dir, "out")).length, (await prune()).removed]).toEqual([2, [id]]);
  });

  describe("a stored picture", () => {
    it.each(DAMAGE)("that is %s is fetched again before it is delivered", async (_, damage) => {
      const { result, dir, bought } = await open({ files: define([{ agent: PAINTER }]) });
      const { id, output } = await result(RUN);
      damage(output.value.path);
      await result(["runs", "resume", id, "--out", "out"]);
      expect([sha256(readFileSync(join(dir, "out/painter.png"))), bought()]).toEqual([
        output.value.sha256,
        1,
      ]);
    });

    it("that cannot be fetched again stops the run before the next model, until it is bought again", async () => {
      const { standIn, result, run, bought } = await open({ files: REVIEWED, models: [looker()] });
      const { id, steps } = await result(RUN);
      truncateSync(steps[0].value.path, 10);
      standIn.expire();
      const stopped = await run(["runs", "approve", id]);
      expect([stopped.code, (await run(["runs", "resume", id])).code, bought(), standIn.uploads]).toEqual([
        3,
        3,
        1,
        [],
      ]);
      expect(stopped.stderr).toMatch(/file of step painter.* is damaged or missing/);
      const remade = await run(printed(stopped.stdout, /--buy-again/));
      expect([(await run(printed(remade.stdout, /approve/))).code, bought()]).toEqual([0, 3]);
    });

    it("that is lost for good takes nothing from the steps that have read it", async () => {
      const { standIn, result, bought } = await open({
        files: define([{ agent: PAINTER }, { agent: LOOKER }]),
        models: [looker()],
      });
      const { id, steps } = await result(RUN);
      truncateSync(steps[0].value.path, 10);
      standIn.expire();
      const again = await result(["runs", "resume", id, "--out", "out"]);
      expect([again.code, again.output.value, again.files, bought()]).toEqual([0, "seen", [], 2]);
      expect(again.told).toContain("is not delivered");
    });

    it("is restored from a batch's own copy, and is fetched again for the cache", async () => {
      const { standIn, result, stateDir, bought } = await open({
        files: { ...define([{ agent: PAINTER }]), ...rows(1) },
      });
      const damageAll = () => filesUnder(join(stateDir, "files")).map((path) => truncateSync(path, 10));
      await result(BATCH);
      damageAll();
      const { output } = await result([...runWith({ prompt: "row 0" }), "--cache"]);
      expect(sha256(readFileSync(output.value.path))).toBe(output.value.sha256);
      damageAll();
      standIn.expire();
      expect([(await result(BATCH)).code, bought()]).toEqual([0, 1]);
    });
  });

  it("two runs whose tools write one path each keep their own file", async () => {
    const code = `tool({ name: "fit" }, (text) => { fs.writeFileSync("fit.png", text); return file("fit.png"); });`;
    const { standIn, result } = await open({
      files: define([{ tool: "fit" }, { approval: "Good?" }, { agent: LOOKER }], { code }),
      models: [looker()],
    });
    const first = await result(runWith("first"));
    await result(runWith("second"));
    await result(["runs", "approve", first.id]);
    expect(standIn.uploads.map((upload) => upload.sha256)).toEqual([sha256("first")]);
  });

  it("each call of a tool has a scratch folder, which is gone afterwards", async () => {
    const code = `tool({ name: "fit" }, async (text, context) => {
      const path = context.tempDir + "/fit.txt";
      await context.writeFile(path, text);
      await new Promise((resolve) => setTimeout(resolve, 50));
      return [file(path), context.tempDir];
    });`;
    const { result } = await open({
      files: define([{ foreach: "input", steps: [{ tool: "fit" }] }], { code }),
    });
    const { output } = await result(runWith(["a", "b", "c"]));
    expect(output.value.map(([{ path }, dir]) => [readFileSync(path, "utf8"), existsSync(dir)])).toEqual(
      ["a", "b", "c"].map((text) => [text, false]),
    );
  });

  it("a picture is uploaded to a text input whose name ends in url", async () => {
    const photon = modelWith(
      "luma/photon",
      { prompt: { type: "string" }, character_reference_url: { type: "string" } },
      () => "done",
    );
    const sending = (value) => ({
      agent: "luma/photon",
      with: { prompt: "p", character_reference_url: value },
    });
    const values = [
      "${{ steps.painter.output }}",
      "${{ steps.painter.output.path }}",
      "${{ photo }}",
      "www.example.com/a.png",
    ];
    const { standIn, result, inputs, write, bought } = await open({
      files: define([{ agent: PAINTER, with: { prompt: "p" } }, ...values.map(sending)]),
      models: [photon],
    });
    expect([(await result(runWith({ photo: "photo.png" }))).told, bought()]).toEqual([
      expect.stringContaining("no such file"),
      0,
    ]);
    write("photo.png", "photo");
    const { code, steps } = await result(runWith({ photo: "photo.png" }));
    const [picture, photo] = [steps[0].value.sha256, sha256("photo")];
    const contentOf = (url) =>
      url === standIn.predictions[0].output
        ? picture
        : (standIn.uploads.find((upload) => upload.url === url)?.sha256 ?? url);
    expect([
      code,
      ...inputs()
        .slice(1)
        .map((input) => contentOf(input.character_reference_url)),
    ]).toEqual([0, picture, picture, photo, values[3]]);
  });

  it("pruning keeps, and counts, a run whose picture was never copied out", async () => {
    const { result, run, json } = await open({ files: define([{ agent: PAINTER }]) });
    const only = await result(RUN);
    const copied = await result([...RUN, "--out", "out"]);
    const text = await result(["agents", "run", WRITER, "--input", '"tea"']);
    const later = { env: clockMovedBy(31 * 86_400_000) };
    expect(await json(["runs", "prune"], later)).toMatchObject({
      removed: [text.id, copied.id],
      kept: [only.id],
    });
    expect([(await run(["runs", "prune"], later)).stdout, existsSync(only.output.value.path)]).toEqual([
      expect.stringContaining("Kept 1 run"),
      true,
    ]);
    expect((await json(["runs", "prune", "--discard-files"], later)).removed).toEqual([only.id]);
  });
}
