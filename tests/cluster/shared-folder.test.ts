import { randomUUID } from "node:crypto";
import { readdirSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { connectTemporal } from "@replicate-agent/temporal";
import { expect, inject, it, onTestFinished } from "vitest";
import { hasStrace, traceProgram } from "../support/program.js";
import { tempDir } from "../support/temp.js";

const RUN = { id: "a", workflow: "demo", offline: false };

const sharedFolder = (files = {}) => tempDir({ "shared-folder.json": '{"format": 1}', ...files });

async function connect(files) {
  const { store } = await connectTemporal({ address: inject("temporal"), files });
  onTestFinished(() => store.close());
  return store;
}

it.skipIf(!hasStrace)("syncs a folder after each change to the names in it", () => {
  const files = sharedFolder();
  const source = `import { connectTemporal } from "@replicate-agent/temporal";
    const { store } = await connectTemporal(${JSON.stringify({ address: inject("temporal"), files })});
    const hold = await store.create(${JSON.stringify(RUN)});
    await store.claim("job", "call");
    await store.cache("key", "a", 1);
    await hold.release("paused");
    const again = await store.hold("a");
    again.append({ type: "step.noted", step: "s", key: "k", value: 1, at: 1 });
    await again.sync();
    await store.close();`;
  const calls = "/^(fsync|(mkdir|link|rename|unlink)(at2?)?)$";
  const changed = new Set();
  const unsynced = new Set();
  for (const call of traceProgram(["--input-type=module", "-e", source], calls, import.meta.dirname)) {
    unsynced.delete(/fsync\(\d+<(.*?)>/.exec(call)?.[1]);
    const path = [...call.matchAll(/"(.*?)"/g)].at(-1)?.[1];
    if (!path?.startsWith(files) || call.includes("= -1")) continue;
    changed.add(dirname(path));
    unsynced.add(dirname(path));
  }
  expect([...changed]).toContain(join(files, "runs/a/log"));
  expect([...unsynced]).toEqual([]);
});

it("removes an old partial file, and keeps one that may still be being written", async () => {
  const [old, recent] = [1, 2].map(() => `0.json.${randomUUID()}.part`);
  const files = sharedFolder({ [`runs/a/log/${old}`]: "[", [`runs/a/log/${recent}`]: "[" });
  utimesSync(join(files, "runs/a/log", old), 0, 0);
  const hold = await (await connect(files)).create(RUN);
  hold.append({ type: "step.noted", step: "s", key: "k", value: 1, at: 1 });
  await hold.sync();
  expect(readdirSync(join(files, "runs/a/log")).sort()).toEqual(["0.json", recent]);
});

it("removes every lease file that killed submitters left", async () => {
  const files = sharedFolder({ "runs/a/holders/1": "null", "runs/a/holders/2": "null" });
  await (await (await connect(files)).create(RUN)).release();
  expect(readdirSync(join(files, "runs/a/holders"))).toEqual([]);
});
