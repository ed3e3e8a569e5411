import type { Tool } from "@modelcontextprotocol/server";
import { messageOf } from "@replicate-agent/engine";
import { within } from "../within.js";
import type { Details, Offer } from "./offers.js";
import { portableSchema } from "./portable-schema.js";
import { RUN_TOOLS } from "./run-tools.js";

/** Clients give up on a server whose list is slow. */
const PATIENCE_MS = 5000;

/** The answer to `tools/list`. What cannot be described is listed all the same, and tried again the next time. */
export class Listing {
  private readonly lastKnown = new Map<Offer, Details>();
  private readonly told = new Set<Offer>();

  constructor(
    private readonly offers: ReadonlyMap<string, Offer>,
    private readonly notice: (message: string) => void,
  ) {}

  async tools(): Promise<Tool[]> {
    const tools = Array.from(this.offers, async ([name, offer]) => {
      const { description, inputSchema } = await this.details(offer);
      return { name, description, inputSchema: portableSchema(inputSchema) as Tool["inputSchema"] };
    });
    return [...(await Promise.all(tools)), ...RUN_TOOLS];
  }

  private async details(offer: Offer): Promise<Details> {
    if (!offer.discover) return offer;
    let problem = "Its provider did not answer in time.";
    const discovery = offer.discover().then(
      (details) => this.lastKnown.set(offer, details),
      (error) => {
        problem = messageOf(error);
      },
    );
    await within(PATIENCE_MS, discovery);
    const known = this.lastKnown.get(offer);
    if (known || offer.inputSchema) return known ?? offer;
    if (!this.told.has(offer))
      this.notice(`The ${offer.kind} "${offer.name}" is listed without its inputs. ${problem}`);
    this.told.add(offer);
    return { description: `${offer.description}\n\nIts inputs could not be read. ${problem}` };
  }
}
