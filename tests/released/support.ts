import { createHash } from "node:crypto";
import { chmodSync, cpSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { StandIn } from "@replicate-agent/testing";
import Sqlite from "libsql";
import { EDITOR_VERSION, models, picture } from "./models.js";

export type Fixture = "embedded" | "cluster";

export const fixturePath = (...parts: string[]) =>
  join(fileURLToPath(new URL("format-1", import.meta.url)), ...parts);

/** The ids of a fixture's runs by name, what was in flight, and what the release printed about them. */
export const manifestOf = (fixture: Fixture) =>
  JSON.parse(readFileSync(fixturePath(fixture, "manifest.json"), "utf8"));

export const sha256 = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");

/** The hash of the picture that a model gives with this answer. */
export const pictureHash = (answer: string) => sha256(picture(answer));

export const filesUnder = (dir: string) =>
  (readdirSync(dir, { recursive: true }) as string[]).filter((name) => statSync(join(dir, name)).isFile());

/** Copies a fixture's folders, such as `project`, to the given places, with their contents as the release left them. */
export function copyFixture(fixture: Fixture, places: Record<string, string>) {
  for (const [name, place] of Object.entries(places))
    cpSync(fixturePath(fixture, name), place, { recursive: true });
  if (fixture === "cluster") return chmodSync(places.shared, 0o700);
  const state = join(places.project, ".replicate-agent");
  renameSync(join(state, ".gitignore.stored"), join(state, ".gitignore"));
  chmodSync(state, 0o700);
}

/**
 * Makes a copy look as if the release had written it in these places, against this stand-in. Only absolute paths and
 * the stand-in's origin are replaced. Hashes, ids and times stay, and no code of today's build has a part in it.
 */
export function relocate(fixture: Fixture, places: Record<string, string>, standIn: StandIn) {
  const { root, origin } = manifestOf(fixture);
  const swaps = Object.entries(places).map(([name, place]) => [
    `${root}/${name}`,
    JSON.stringify(place).slice(1, -1),
  ]);
  swaps.push([origin, standIn.url]);
  for (const place of Object.values(places)) {
    for (const path of filesUnder(place).map((name) => join(place, name))) {
      if (basename(path) === "runs.db") {
        relocateDatabase(path, swaps);
        continue;
      }
      const text = readFileSync(path, "utf8");
      const moved = swaps.reduce((result, [from, to]) => result.split(from).join(to), text);
      if (moved !== text) writeFileSync(path, moved);
    }
  }
}

function relocateDatabase(path: string, swaps: string[][]) {
  const database = new Sqlite(path);
  for (const swap of swaps) {
    database.prepare("UPDATE journal SET records = replace(records, ?, ?)").run(swap);
    database.prepare("UPDATE cache SET value = replace(value, ?, ?)").run(swap);
  }
  database.close();
}

/**
 * Turns a stand-in into the account that paid for the fixture, some time later. The community model has a newer version,
 * the links of earlier outputs are dead, and the predictions that were in flight have just succeeded.
 *
 * @returns A function that lists what has been bought since, with each file that was sent given by its hash.
 * The community model has the first digit of its version after its name, as in `editor:1`.
 */
export async function restoreAccount(fixture: Fixture, standIn: StandIn) {
  const published = models("new");
  for (const model of published) standIn.addModel(model);
  standIn.addModel({
    ...published.find(({ version }) => version === EDITOR_VERSION),
    version: "2".repeat(64),
  });

  const { inFlight, origin } = manifestOf(fixture);
  const finished = [];
  const answersAt = new Map<unknown, string>();
  for (const prediction of JSON.parse(JSON.stringify(inFlight).replaceAll(origin, standIn.url))) {
    const answer = `old(${prediction.input.prompt})`;
    const output = prediction.model === "acme/painter" ? await host(standIn, picture(answer)) : [answer];
    const body = { ...prediction, status: "succeeded", output, completed_at: new Date().toISOString() };
    finished.push(body);
    answersAt.set(output, answer);
    // The stand-in cannot be given a prediction with a chosen id or time, so faults answer for these.
    standIn.inject({
      route: "get",
      when: ({ path }) => path.endsWith(body.id),
      times: Infinity,
      status: 200,
      body,
    });
  }
  const page = { next: null, previous: null, results: [] };
  const fillPage = ({ path }) => {
    const query = new URL(path, standIn.url).searchParams;
    const after = Date.parse(query.get("created_after"));
    const before = Date.parse(query.get("created_before"));
    // A bound that is absent is NaN, which rules nothing out.
    const isOutside = (time: number) => time < after || time >= before;
    page.results = finished.filter(({ created_at }) => !isOutside(Date.parse(created_at))).reverse();
    return true;
  };
  standIn.inject({ route: "list", when: fillPage, times: Infinity, status: 200, body: page });

  const hosting = standIn.predictions.length;
  const hashAt = (value: unknown) => {
    if (answersAt.has(value)) return pictureHash(answersAt.get(value));
    const maker = standIn.predictions.find(({ output }) => output === value);
    if (maker) return pictureHash(`new(${maker.input.prompt})`);
    return standIn.uploads.find(({ url }) => url === value)?.sha256 ?? value;
  };
  return () =>
    standIn.predictions.slice(hosting).map(({ model, version, input }) => ({
      model: model.replace("acme/", "") + (model === "acme/editor" ? `:${version[0]}` : ""),
      ...Object.fromEntries(Object.entries(input).map(([name, value]) => [name, hashAt(value)])),
    }));
}

/** Gives a URL for these bytes. The stand-in hosts only outputs, so this takes a prediction of its own. */
async function host(standIn: StandIn, bytes: Uint8Array) {
  const url = new Promise<string>((resolve) => {
    standIn.addModel({ name: "test/host", run: (_, { file }) => resolve(file("output.png", bytes)) });
  });
  await fetch(`${standIn.url}/v1/models/test/host/predictions`, {
    method: "POST",
    headers: { authorization: `Bearer ${standIn.token}`, prefer: "wait" },
    body: JSON.stringify({ input: {} }),
  });
  return url;
}

/**
 * A value with each file replaced by its hash, and each secret's mark by `[secret]`, so that it says nothing of where or
 * how a build keeps them. With `read`, the hash is taken from the file's bytes, and not from its record.
 */
export function byContent(value: unknown, read?: (path: string) => Uint8Array) {
  return JSON.parse(JSON.stringify(value), (_, part) => {
    if (typeof part === "string") return part.replaceAll(/\[secret:[^\]]*\]/g, "[secret]");
    if (!(part?.sha256 && part.path)) return part;
    return read ? sha256(read(part.path)) : part.sha256;
  });
}
