import { join } from "node:path";
import { connectTemporal } from "@replicate-agent/temporal";
import { runStoreConformance } from "@replicate-agent/testing";
import { expect, inject, it } from "vitest";
import { tempDir } from "../support/temp.js";

const connect = (files) => connectTemporal({ address: inject("temporal"), files });
const sharedFolder = (format = 1) => tempDir({ "shared-folder.json": JSON.stringify({ format }) });

for (const { name, run } of runStoreConformance(async () => (await connect(sharedFolder())).store))
  it(name, run);

it("refuses a folder that no worker has made, and one of a newer format", async () => {
  await expect(connect(join(tempDir(), "missing"))).rejects.toThrow(
    "is not the folder that the workers share",
  );
  await expect(connect(sharedFolder(2))).rejects.toThrow("has format 2");
});

it("takes no path for the id of a run", async () => {
  const { store } = await connect(sharedFolder());
  await (await store.create({ id: "a", workflow: "demo", offline: false })).release("failed");
  expect(await store.get("../runs/a")).toBeUndefined();
  await expect(store.remove("../runs/a")).rejects.toThrow("There is no run");
  await store.close();
});
