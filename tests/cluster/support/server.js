import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import { Client, Connection } from "@temporalio/client";

const TEMPORAL = process.env.TEMPORAL_CLI || "temporal";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts Temporal's development server on loopback. With a `database` file, `start` brings it back after `kill`. */
export async function startTemporal({ database = undefined, settings = [] } = {}) {
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const args = [
    ...[
      "server",
      "start-dev",
      "--headless",
      "--ip",
      "127.0.0.1",
      "--port",
      String(port),
      "--log-level",
      "never",
    ],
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
