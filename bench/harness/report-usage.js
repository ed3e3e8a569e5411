// Preloaded into a program, this writes what the program used to `usage.json` as it exits.
import { writeFileSync } from "node:fs";
import { peakBytes } from "./memory.js";

process.on("exit", () => {
  const { user, system } = process.cpuUsage();
  const usage = {
    seconds: process.uptime(),
    cpuSeconds: (user + system) / 1e6,
    systemSeconds: system / 1e6,
    peakBytes: peakBytes(),
  };
  writeFileSync("usage.json", JSON.stringify(usage));
});
