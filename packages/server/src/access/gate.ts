import type { RunStore } from "@replicate-agent/engine";
import type { Context } from "hono";
import { generateCookie, getCookie } from "hono/cookie";
import { LRUCache } from "lru-cache";
import { refusal } from "../problems.js";
import type { Link, ReviewLinks } from "./review-links.js";
import { digestOf, hasDigest, newSecret } from "./secrets.js";

const TICKET_MS = 2 * 60_000;
/** How long a browser stays signed in to a server whose token is random. */
const SESSION_MS = 7 * 86_400_000;

/** Tells who has made a request: the server's owner, or the holder of a review link. Anyone else is refused. */
export class Gate {
  private readonly digest: string;
  private readonly tickets = new LRUCache<string, true>({ max: 10, ttl: TICKET_MS });

  /**
   * @param sessions Is given if the token is random. That token dies with the process, so a browser gets a secret of its
   * own, whose digest is kept in this store, and an open page outlives a restart.
   */
  constructor(
    private readonly token: string,
    private readonly links: ReviewLinks,
    private readonly sessions: RunStore | undefined,
  ) {
    this.digest = digestOf(token);
  }

  /** Gives the caller's link, or nothing for the owner. */
  async admit(context: Context): Promise<Link | undefined> {
    const bearer = /^Bearer +(\S+)$/i.exec(context.req.header("authorization") ?? "")?.[1];
    if (bearer !== undefined) return this.holderOf(bearer);

    // One browser may be the owner's and hold several links too, so a review page says which link it is for.
    const cookies = getCookie(context);
    const link = context.req.header("x-review-link") ?? context.req.query("link");
    if (link !== undefined) return this.holderOf(cookies[cookieName(context, link)] ?? "");
    const own = cookies[cookieName(context, undefined)];
    if (own !== undefined && (hasDigest(own, this.digest) || (await this.isSession(own)))) return undefined;
    const anyLink = Object.keys(cookies).findLast((name) => name.startsWith(cookieName(context, "")));
    return this.holderOf(cookies[anyLink ?? ""] ?? "");
  }

  /** Turns the token in a page's address into a cookie, and takes it out of the address. */
  async signIn(context: Context, offered: string): Promise<Response> {
    const token = this.tickets.has(offered) && this.tickets.delete(offered) ? this.token : offered;
    const link = await this.holderOf(token);
    const url = new URL(context.req.url);
    url.searchParams.delete("token");
    if (link) url.searchParams.set("link", link.id);

    const cookie = generateCookie(cookieName(context, link?.id), link ? token : await this.ownerSecret(), {
      httpOnly: true,
      sameSite: "Lax",
      secure: url.protocol === "https:" || context.req.header("x-forwarded-proto") === "https",
      maxAge: Math.ceil((link ? link.expiresAt - Date.now() : SESSION_MS) / 1000),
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

  private async ownerSecret(): Promise<string> {
    if (!this.sessions) return this.token;
    const secret = newSecret();
    await this.sessions.claim(
      `session ${digestOf(secret)}`,
      `${Date.now() + SESSION_MS} ${digestOf(secret)}`,
    );
    return secret;
  }

  private async isSession(secret: string): Promise<boolean> {
    return (
      Number.parseInt((await this.sessions?.claimant(`session ${digestOf(secret)}`)) ?? "", 10) > Date.now()
    );
  }
}

/** A browser shares cookies between ports, so each port has names of its own. */
function cookieName({ req }: Context, link: string | undefined): string {
  const { port } = new URL(req.url);
  return link === undefined ? `replicate-agent-owner-${port}` : `replicate-agent-review-${port}-${link}`;
}
