import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import { Client, Connection } from "@temporalio/client";

const TEMPORAL = process.env.TEMPORAL_CLI || "temporal";

/**
 * Gives free ports below the range that the system hands out. A port in that range could go to another socket, such as
 * one of Temporal's own, before the server has bound it.
 */
async function freePorts(count) {
  const ports = new Set();
  while (ports.size < count) {
    const port = randomInt(20_000, 32_768);
    const server = createServer().listen(port, "127.0.0.1");
    try {
      await once(server, "listening");
    } catch (error) {
      if (error.code === "EADDRINUSE") continue;
      throw error;
    }
    await once(server.close(), "close");
    ports.add(String(port));
  }
  return [...ports];
}

/** Starts Temporal's development server on loopback. With a `database` file, `start` brings it back after `kill`. */
export async function startTemporal({ database = undefined, settings = [] } = {}) {
  const [port, httpPort, metricsPort] = await freePorts(3);
  const address = `127.0.0.1:${port}`;
  const args = [
    ...["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--log-level", "never"],
    ...["--port", port, "--http-port", httpPort, "--metrics-port", metricsPort],
    ...["frontend.enableServerVersionCheck=false", ...settings].flatMap((setting) => [
      "--dynamic-config-value",
      setting,
    ]),
    ...(database ? ["--db-filename", database] : []),
  ];
  let child;
  let closed;
  const start = async () => {
    child = spawn(TEMPORAL, args, { stdio: ["ignore", "ignore", "inherit"] });
    await once(child, "spawn").catch((cause) => {
      throw new Error(`Put Temporal's CLI on PATH, or its path in TEMPORAL_CLI.`, { cause });
    });
    closed = once(child, "close");
    for (const until = Date.now() + 60_000; !(await isUp(address)); await setTimeout(100)) {
      if (Date.now() > until || child.exitCode !== null) throw new Error("Temporal did not start.");
    }
  };
  const kill = async () => {
    child.kill("SIGKILL");
    await closed;
  };
  await start();
  return { address, start, kill };
}

export async function withClient(address, use) {
  const connection = await Connection.connect({ address, connectTimeout: 1000 });
  try {
    return await use(new Client({ connection }));
  } finally {
    await connection.close();
  }
}

function isUp(address) {
  const ask = (client) => client.workflowService.describeNamespace({ namespace: "default" });
  return withClient(address, ask).then(Boolean, () => false);
}
