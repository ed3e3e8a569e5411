// The least that a script must do for a batch of pictures: node bare-loop.js ROWS
import { mkdir, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";

const Replicate = createRequire(new URL("../../packages/testing/", import.meta.url))("replicate");
const replicate = new Replicate({ baseUrl: `${process.env.REPLICATE_BASE_URL}/v1` });
const rows = Array.from({ length: Number(process.argv[2]) }, (_, n) => n).values();

async function work() {
  for (const n of rows) {
    const input = { prompt: `product number ${n}` };
    const created = await replicate.predictions.create({ model: "acme/painter", input });
    const { output } = await replicate.wait(created, { interval: 50 });
    await writeFile(`bare/p${n}.png`, Buffer.from(await (await fetch(output)).arrayBuffer()));
  }
}

await mkdir("bare");
await Promise.all(Array.from({ length: 32 }, work));
