import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { StdioOptions } from "../options.js";
import type { Listener, ServerFactory } from "./listener.js";

/** @param onClientLeft Called when the client has gone, before its requests are aborted. */
export function listenOnStdio(
  factory: ServerFactory,
  { stdout, onNotice }: StdioOptions,
  onClientLeft: () => void,
): Listener {
  const transport = new StdioServerTransport(process.stdin, stdout);
  const handle = serveStdio(factory, { transport, onerror: (error) => onNotice?.(error.message) });
  const { onclose } = transport;
  transport.onclose = () => {
    onClientLeft();
    onclose?.();
  };
  return { close: () => handle.close() };
}
