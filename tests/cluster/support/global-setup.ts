import { startTemporal } from "./server.js";

export default async function setUp({ provide }) {
  const { address, kill } = await startTemporal();
  provide("temporal", address);
  return kill;
}
