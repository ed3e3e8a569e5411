import { readFileSync } from "node:fs";
import { join } from "node:path";
import Replicate from "replicate";
import { onTestFinished } from "vitest";
import { imageModel, type StandInOptions, startStandIn, textModel } from "../src/index.js";

export const fixturesFolder = process.env.REPLICATE_AGENT_FIXTURES;

export function readFixture(name: string) {
  return fixturesFolder && JSON.parse(readFileSync(join(fixturesFolder, "replicate", name), "utf8"));
}

export const PROMPT = { prompt: "a lighthouse" };

/** A stand-in that closes with the test. It has `acme/text` and `acme/image` beside the given models. */
export async function setUp({ models = [], ...options }: StandInOptions = {}) {
  const standIn = await startStandIn({
    durationMs: 0,
    models: [textModel("acme/text"), imageModel("acme/image"), ...models],
    ...options,
  });
  onTestFinished(() => standIn.close());
  const client = new Replicate({ auth: standIn.token, baseUrl: `${standIn.url}/v1` });

  /** A plain request, because the official client repeats failed ones. */
  const api = (path: string, init: RequestInit = {}) =>
    fetch(`${standIn.url}/v1${path}`, {
      ...init,
      headers: { authorization: `Bearer ${standIn.token}`, ...init.headers },
    });
  const post = (path: string, body: unknown, headers = {}) =>
    api(path, { method: "POST", body: JSON.stringify(body), headers });
  const create = (model: string, input: object = PROMPT, headers = {}) =>
    post(`/models/${model}/predictions`, { input }, headers);
  const start = async (model: string, input?: object) => (await create(model, input)).json();
  const finish = async (model: string, input?: object) =>
    (await create(model, input, { prefer: "wait" })).json();
  return { standIn, client, api, post, create, start, finish };
}

/** A model that stays `processing` until it is released. */
export function heldModel(name: string) {
  let release: (text: string) => void = () => {};
  const reply = new Promise<string>((resolve) => {
    release = resolve;
  });
  return { model: textModel(name, { reply: () => reply }), release };
}

export function uploadForm(content: Uint8Array | string, name = "file.bin"): RequestInit {
  const body = new FormData();
  body.append("content", new Blob([content]), name);
  return { method: "POST", body };
}
