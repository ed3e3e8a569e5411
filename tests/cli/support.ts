import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { type CliOptions, startCli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { standInWith } from "../support/world.js";

export const PIPELINE = `
agents:
  - { id: writer, model: acme/writer, description: Drafts copy, tags: [text], estimated_cost: 0.01 }
  - { id: critic, model: acme/critic, estimated_cost: 0.02 }
  - { id: painter, model: acme/painter, output_type: image, estimated_cost: 0.04 }
workflows:
  - name: poster
    description: Copy and a picture
    steps:
      - { agent: writer, input_map: { prompt: topic } }
      - { agent: critic }
      - { agent: painter }
`;

export const RUN = ["workflows", "run", "poster", "--input", '{"topic": "spring"}'];

/** A DAG whose steps all run at once, each on the model of its name. */
export function fanOut(...ids: string[]) {
  return JSON.stringify({ name: "fan", agents: ids.map((id) => ({ id, model: `acme/${id}` })) });
}

/** A folder that holds `PIPELINE` and these files, a stand-in, and ways to run the CLI against both. */
export async function project({ files = {}, ...standInOptions } = {}) {
  const standIn = await standInWith(standInOptions);
  const dir = tempDir({ "replicate-agent.yaml": PIPELINE, ...files });
  const start = (args: string[], options: Partial<CliOptions> = {}) =>
    startCli(args, { cwd: dir, ...options, env: { ...standIn.env, ...options.env } });
  const run = (args: string[], options?: Partial<CliOptions>) => start(args, options).done;
  const json = async (args: string[], options?: Partial<CliOptions>) =>
    JSON.parse((await run([...args, "--json"], options)).stdout);
  return {
    standIn,
    dir,
    start,
    run,
    json,
    read: (path: string) => readFileSync(join(dir, path)),
    has: (path: string) => existsSync(join(dir, path)),
    /** Asserts exit 2 with one message and nothing else done, and gives the message. */
    async refusal(args: string[], options?: Partial<CliOptions>) {
      const { code, stdout, stderr } = await run(args, options);
      expect({ code, stdout }, stderr).toEqual({ code: 2, stdout: "" });
      expect(stderr.match(/^error: /gm)).toHaveLength(1);
      expect(stderr).not.toMatch(/^\s+at /m);
      expect(standIn.predictions).toEqual([]);
      expect(existsSync(join(dir, ".replicate-agent"))).toBe(false);
      return stderr;
    },
  };
}

export const NO_TOKEN = { env: { REPLICATE_API_TOKEN: "" } };

/** The id in the command that a stopped run offers. */
export function resumeId(text: string) {
  return /runs resume (\w+)/.exec(text)[1];
}

/** A model's `run` that never ends. */
export const forever = () => new Promise(() => {});

/** A reply that fails the first time. */
export function failsOnce(_input, { index }) {
  if (index === 0) throw new Error("out of ink");
  return "A second try";
}

/** Colour, a title, a C1 sequence, a bell, a carriage return and a bidi override, around the words "safe text". */
export const HOSTILE = "\x1b[31msafe\x1b]0;a new title\x07 \x9b2J\x07\rte\u202ext";

export const CONTROLS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/u;
