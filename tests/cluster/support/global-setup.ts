import { startTemporal } from "./server.js";

export default async function setUp({ provide }) {
  // By default its one shard looks for new tasks 20 times a second, which makes every step take 100 ms.
  const { address, kill } = await startTemporal({ settings: ["history.transferProcessorMaxPollRPS=500"] });
  provide("temporal", address);
  return kill;
}
