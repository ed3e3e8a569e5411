import { setImmediate } from "node:timers/promises";
import type { McpRequestContext } from "@modelcontextprotocol/server";
import { Runs } from "./calls/runs.js";
import { Listing } from "./listing/listing.js";
import { servedToolsOf } from "./listing/served-tools.js";
import type { ServeOptions, Serving } from "./options.js";
import { createServer, type Service } from "./protocol.js";
import { shutDown } from "./shutdown.js";
import { listenOnHttp } from "./transports/http.js";
import { listenOnStdio } from "./transports/stdio.js";

const DEFAULT_WAIT = 45;

export async function start(options: ServeOptions): Promise<Serving> {
  const {
    runtime,
    wait = DEFAULT_WAIT,
    onNotice = () => {},
    commandFor = (verb, id) => `replicate-agent runs ${verb} ${id}`,
  } = options;
  const servedTools = servedToolsOf(options);
  const runs = new Runs(options);
  const service: Service = {
    servedTools,
    runs,
    listing: new Listing(servedTools, onNotice),
    store: runtime.store,
    wait,
    commandFor,
  };
  const factory = ({ era }: McpRequestContext) => createServer(service, era);
  const stopping = new AbortController();
  let close: () => void;
  const closed = new Promise<void>((resolve) => {
    close = () => {
      if (!runs.isClosing) resolve(shutDown(runs, options, stopping.signal));
    };
  });
  const listener =
    options.transport === "http"
      ? await listenOnHttp(factory, options)
      : listenOnStdio(factory, options, () => close());

  const done = closed.then(async () => {
    // This lets the last replies be written before the transport closes.
    await setImmediate();
    await listener.close();
  });
  return {
    url: listener.url,
    done,
    stop() {
      stopping.abort();
      close();
      return done;
    },
  };
}
