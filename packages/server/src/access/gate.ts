import type { Context } from "hono";
import { generateCookie, getCookie } from "hono/cookie";
import { LRUCache } from "lru-cache";
import { refusal } from "../problems.js";
import type { Link, ReviewLinks } from "./review-links.js";
import { digestOf, hasDigest, newSecret } from "./secrets.js";

const TICKET_MS = 2 * 60_000;

/** Tells who has made a request: the server's owner, or the holder of a review link. Anyone else is refused. */
export class Gate {
  private readonly digest: string;
  private readonly tickets = new LRUCache<string, true>({ max: 10, ttl: TICKET_MS });

  constructor(
    private readonly token: string,
    private readonly links: ReviewLinks,
  ) {
    this.digest = digestOf(token);
  }

  /** Gives the caller's link, or nothing for the owner. */
  async admit(context: Context): Promise<Link | undefined> {
    const authorization = context.req.header("authorization");
    const bearer = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (bearer !== undefined) return this.holderOf(bearer);

    // An owner who opens a review link must stay the owner, so the two have cookies of their own.
    const [own, review] = (["owner", "review"] as const).map((kind) =>
      getCookie(context, cookieName(context, kind)),
    );
    return this.holderOf(
      own !== undefined && (hasDigest(own, this.digest) || review === undefined) ? own : (review ?? ""),
    );
  }

  /** Turns the token in a page's address into a cookie, and takes it out of the address. */
  async signIn(context: Context, offered: string): Promise<Response> {
    const token = this.tickets.has(offered) && this.tickets.delete(offered) ? this.token : offered;
    const link = await this.holderOf(token);
    const url = new URL(context.req.url);
    url.searchParams.delete("token");
    const cookie = generateCookie(cookieName(context, link ? "review" : "owner"), token, {
      httpOnly: true,
      sameSite: "Lax",
      secure: url.protocol === "https:" || context.req.header("x-forwarded-proto") === "https",
    });
    // A path that begins with two slashes would lead to another site.
    const location = url.pathname.replace(/^\/+/, "/") + url.search;
    return new Response(null, { status: 303, headers: { location, "set-cookie": cookie } });
  }

  /** Makes a stand-in for the token that works once, and soon. It is safe on a command line, which others can read. */
  newTicket(): string {
    const ticket = newSecret();
    this.tickets.set(ticket, true);
    return ticket;
  }

  private async holderOf(token: string): Promise<Link | undefined> {
    if (hasDigest(token, this.digest)) return undefined;
    const link = await this.links.withToken(token);
    if (link) return link;
    throw refusal(
      "token_required",
      'This server needs its token, as "Authorization: Bearer TOKEN". In a browser, open the address that it printed.',
    );
  }
}

/** A browser shares cookies between ports, so each port has names of its own. */
function cookieName({ req }: Context, kind: "owner" | "review"): string {
  return `replicate-agent-${kind}-${new URL(req.url).port}`;
}
