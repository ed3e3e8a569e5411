import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { batchProject, batchWorld } from "./support.js";

const STEPS = `
    steps:
      - { id: cutout, agent: acme/painter, with: { prompt: "no background", image: "\${{ file }}" }, estimated_cost: 1 }`;

const inFolder = (names: string[]) =>
  Object.fromEntries(names.map((name) => [`photos/${name}`, `bytes of ${name}`]));
const photoWorld = (...names: string[]) => batchWorld(STEPS, { files: inFolder(names) });
const keysOf = ({ rows }) => rows.map(({ key }) => key);

describe("a folder as a batch", () => {
  it("runs each photo, and no hidden or system file", async () => {
    const photos = ["IMG 2.JPG", "IMG 10.PNG", "red mug.jpeg"];
    const system = [".DS_Store", "._IMG 2.JPG", "Thumbs.db", "Desktop.ini", "~$list.xlsx"];
    const { pass, results, standIn, dir } = await batchProject([], {
      files: {
        "replicate-agent.yaml": `workflows:\n  - name: cut${STEPS}`,
        ...inFolder([...photos, ...system]),
      },
    });
    const command = ["workflows", "batch", "cut", "--input", "photos/", "--out", "out"];

    expect(await pass(command)).toMatchObject({ code: 0, stderr: "", bought: { length: 3 } });
    expect(results().map(({ file, name, status }) => [file, name, status])).toEqual([
      ["IMG 2.JPG", "IMG 2", "succeeded"],
      ["IMG 10.PNG", "IMG 10", "succeeded"],
      ["red mug.jpeg", "red mug", "succeeded"],
    ]);
    const sha256 = (name) => createHash("sha256").update(`bytes of ${name}`).digest("hex");
    expect(standIn.uploads.map((upload) => upload.sha256).sort()).toEqual(photos.map(sha256).sort());
    expect(standIn.uploads.map(({ contentType }) => contentType).sort()).toEqual([
      "image/jpeg",
      "image/jpeg",
      "image/png",
    ]);
    expect(readdirSync(join(dir, "out/files")).sort()).toEqual(["IMG_10", "IMG_2", "red_mug"]);
    expect(await pass(command)).toMatchObject({ code: 0, bought: [] });
  });

  it("pays nothing for a photo that was renamed, and moves its chosen take", async () => {
    const { pass, standIn, dir, out, runtime, results } = await photoWorld("mug.jpg", "cup.jpg");
    const photos = join(dir, "photos");
    const { rows } = await pass("photos");
    const { output } = await runtime.redo(rows[1].run, { step: "cutout", note: "sharper" });
    renameSync(join(photos, "mug.jpg"), join(photos, "red mug.jpg"));
    expect(keysOf(await pass("photos"))).toEqual(["cup", "red mug"]);
    expect([standIn.predictions.length, results()[1].output.sha256]).toEqual([3, output.value.sha256]);
    expect(readdirSync(join(out, "files")).sort()).toEqual(["cup", "red_mug"]);
  });

  it("takes any name that a file can have", async () => {
    const names = [
      " lead.png",
      "'quoted'.png",
      "#N_A.png",
      "${{ x }}.png",
      "007.png",
      "100% ü.png",
      "=1+1.png",
      "[1].png",
      "a.b.png",
      "a\\ b.png",
      "no extension",
      "-rf.png",
      "写真.png",
    ];
    const { pass, standIn } = await photoWorld(...names);
    const { counts, rows } = await pass("photos");
    expect([counts.succeeded, new Set(standIn.uploads.map(({ sha256 }) => sha256)).size]).toEqual([13, 13]);
    expect(keysOf({ rows })).toEqual(expect.arrayContaining(["007", "a.b", "no extension", "lead"]));
  });

  it("buys only a photo that was added or replaced, and keeps the work of one that was removed", async () => {
    const { pass, dir, notices } = await photoWorld("b.png", "c.png");
    await pass("photos");

    writeFileSync(join(dir, "photos/a.png"), "new");
    writeFileSync(join(dir, "photos/b.png"), "taken again");
    renameSync(join(dir, "photos/c.png"), join(dir, "c.png"));
    const second = await pass("photos");
    expect([keysOf(second), second.forecast.usd, second.bought.length]).toEqual([["a", "b"], 2, 2]);
    expect(notices().join()).toContain("no longer has 1 of this batch's rows");

    renameSync(join(dir, "c.png"), join(dir, "photos/c.png"));
    expect(await pass("photos")).toMatchObject({ counts: { succeeded: 3 }, bought: [] });
  });

  it("buys nothing again when the folder is moved", async () => {
    const { pass, dir } = await photoWorld("a.png");
    await pass("photos");
    renameSync(join(dir, "photos"), join(dir, "spring"));
    expect(await pass("spring")).toMatchObject({ status: "succeeded", bought: [] });
  });

  it("refuses two files with one name, unless the key is the file", async () => {
    const { pass, standIn } = await photoWorld("mug.JPG", "mug.png");
    await expect(pass("photos")).rejects.toThrow(
      /"mug.JPG" and "mug.png" both have the name "mug".*--key file/,
    );
    expect(standIn.predictions).toEqual([]);
    expect(keysOf(await pass("photos", { key: "file" }))).toEqual(["mug.JPG", "mug.png"]);
  });

  it("follows links to files, and says that it leaves out folders and broken links", async () => {
    const { pass, dir, notices } = await photoWorld("a.png", "old/b.png");
    symlinkSync(join(dir, "photos/old/b.png"), join(dir, "photos/linked.png"));
    symlinkSync(join(dir, "gone.png"), join(dir, "photos/broken.png"));
    expect(keysOf(await pass("photos"))).toEqual(["a", "linked"]);
    expect(notices()).toEqual([expect.stringMatching(/are left out: broken.png, old\./)]);
  });

  it("refuses a folder with no files", async () => {
    const { pass, dir } = await photoWorld(".DS_Store", "2024/a.png");
    await expect(pass("photos")).rejects.toThrow(/it has no files\. Folders inside it.*: 2024\./);
    rmSync(join(dir, "photos/2024"), { recursive: true });
    await expect(pass("photos")).rejects.toThrow(/it has no files\.$/);
  });

  it("takes nothing of its own for a row: results, state or definitions", async () => {
    const { pass, notices } = await batchWorld(STEPS, { files: { "a.png": "a" } });
    for (const bought of [1, 0]) {
      const result = await pass(".");
      expect([keysOf(result), result.bought.length, notices()]).toEqual([["a"], bought, []]);
    }
  });

  it("refuses to write its results among its rows", async () => {
    const { pass, dir } = await photoWorld("a.png");
    await expect(pass("photos", { out: join(dir, "photos") })).rejects.toThrow(/Choose another --out/);
    mkdirSync(join(dir, "out/files"), { recursive: true });
    await expect(pass("out/files")).rejects.toThrow(/Choose another --out/);
    await expect(pass("state")).rejects.toThrow(/this is the state folder/);
    expect(readdirSync(join(dir, "photos"))).toEqual(["a.png"]);
  });
});
