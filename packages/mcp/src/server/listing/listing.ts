import type { Tool } from "@modelcontextprotocol/server";
import { messageOf } from "@replicate-agent/engine";
import { within } from "../within.js";
import { portableSchema } from "./portable-schema.js";
import { RUN_TOOLS } from "./run-tools.js";
import type { Details, ServedTool } from "./served-tools.js";

/** Clients give up on a server whose list is slow. */
const DISCOVERY_TIMEOUT_MS = 5000;

/**
 * Answers `tools/list`. A tool whose inputs cannot be discovered is still listed, and is tried again on the next list.
 */
export class Listing {
  private readonly lastKnown = new Map<ServedTool, Details>();
  private readonly reported = new Set<ServedTool>();

  constructor(
    private readonly servedTools: ReadonlyMap<string, ServedTool>,
    private readonly notice: (message: string) => void,
  ) {}

  async tools(): Promise<Tool[]> {
    const tools = Array.from(this.servedTools, async ([name, served]) => {
      const { description, inputSchema } = await this.details(served);
      return { name, description, inputSchema: portableSchema(inputSchema) as Tool["inputSchema"] };
    });
    return [...(await Promise.all(tools)), ...RUN_TOOLS];
  }

  private async details(served: ServedTool): Promise<Details> {
    if (!served.discover) return served;
    let problem = "Its provider did not answer in time.";
    const discovery = served.discover().then(
      (details) => this.lastKnown.set(served, details),
      (error) => {
        problem = messageOf(error);
      },
    );
    await within(DISCOVERY_TIMEOUT_MS, discovery);
    const known = this.lastKnown.get(served);
    if (known || served.inputSchema) return known ?? served;
    if (!this.reported.has(served))
      this.notice(`The ${served.kind} "${served.name}" is listed without its inputs. ${problem}`);
    this.reported.add(served);
    return { description: `${served.description}\n\nIts inputs could not be read. ${problem}` };
  }
}
