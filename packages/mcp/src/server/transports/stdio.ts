import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { StdioOptions } from "../options.js";
import type { Listener, ServerFactory } from "./listener.js";

export function listenOnStdio(factory: ServerFactory, { stdout, onNotice }: StdioOptions): Listener {
  const transport = new StdioServerTransport(process.stdin, stdout);
  const handle = serveStdio(factory, { transport, onerror: (error) => onNotice?.(error.message) });
  const clientLeft = new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  return { clientLeft, close: () => handle.close() };
}
