import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openSqliteStore } from "../src/index.js";

test("a call that is carried over from another run is journalled, but adds no cost", async () => {
  const dir = mkdtempSync(join(tmpdir(), "replicate-agent-costs-"));
  const store = openSqliteStore(dir);
  onTestFinished(async () => {
    await store.close();
    rmSync(dir, { recursive: true });
  });
  const ended = { type: "call.ended", at: 1, status: "succeeded", value: "tea", cost: 40 } as const;
  const records = [
    { ...ended, call: "a", model: "acme/writer" },
    { ...ended, call: "b", model: "acme/writer", carried: false },
    { ...ended, call: "c", model: "acme/writer", carried: true },
    { ...ended, call: "d", model: "acme/painter", carried: true },
  ];

  const hold = await store.create({ id: "run", workflow: "poster", offline: false });
  for (const record of records) hold.append(record);
  await hold.release("succeeded");

  expect(await store.records("run")).toEqual(records);
  expect(await store.costs()).toEqual([
    { run: "run", model: "acme/writer", calls: 2, nanos: 80, unpriced: 0 },
  ]);
});
