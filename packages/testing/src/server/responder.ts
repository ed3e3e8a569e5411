import type { ServerResponse } from "node:http";
import type { Clock } from "./clock.js";
import type { Fault } from "./faults.js";
import { bytesReply, emptyReply, type Reply, withHeaders } from "./reply.js";

/**
 * A reset discards what the client has not read yet, so a cut first gives it time to read. Several short
 * pauses, unlike one long one, guarantee turns of the event loop to a client in the same busy process.
 */
const PAUSES_BEFORE_CUT_MS = [5, 5, 5, 5, 5];

/** How a service writes the replies that a fault asks for. */
export interface ReplyStyle {
  /** What the service typically sends with this status. */
  typicalProblem(status: number): Reply;
  jsonReply(status: number, value: unknown): Reply;
}

/** Writes the reply to one request, or simulates an injected fault instead. */
export class Responder {
  readonly #response: ServerResponse;
  readonly #clock: Clock;
  readonly #style: ReplyStyle;
  readonly #onStatus: (status: number) => void;

  constructor(response: ServerResponse, clock: Clock, style: ReplyStyle, onStatus: (status: number) => void) {
    this.#style = style;
    this.#response = response;
    this.#clock = clock;
    this.#onStatus = onStatus;
  }

  async send(reply: Reply): Promise<void> {
    await this.#write(reply, false);
    this.#response.end();
  }

  /** `work` carries out the request and gives its proper reply. */
  async sendWithFault(fault: Fault, work: () => Promise<Reply>): Promise<void> {
    const done = fault.accepted ? await work() : undefined;
    if ("delayMs" in fault) {
      await this.#clock.sleep(fault.delayMs);
      await this.send(done ?? (await work()));
    } else if ("status" in fault) {
      await this.send(withHeaders(this.#statusReply(fault.status, fault.body), fault.headers));
    } else if ("redirect" in fault) {
      await this.send(withHeaders(emptyReply(307), { location: fault.redirect }));
    } else if ("stall" in fault) {
      await this.#write(done ?? (await work()), true);
    } else if ("cut" in fault) {
      await this.#write(done ?? (await work()), true);
      for (const ms of PAUSES_BEFORE_CUT_MS) await this.#clock.sleep(ms);
      this.reset();
    } else if ("drop" in fault) {
      this.reset();
    }
    // What remains is `hang`, which does nothing.
  }

  reset(): void {
    const { socket } = this.#response;
    if (socket && !socket.destroyed) socket.resetAndDestroy();
  }

  #statusReply(status: number, body: unknown): Reply {
    if (body === undefined) return this.#style.typicalProblem(status);
    return typeof body === "string"
      ? bytesReply(status, "text/plain", body)
      : this.#style.jsonReply(status, body);
  }

  async #write(reply: Reply, half: boolean): Promise<void> {
    const response = this.#response;
    response.writeHead(reply.status, { date: new Date(this.#clock.now()).toUTCString(), ...reply.headers });
    this.#onStatus(reply.status);
    if (half) response.flushHeaders();
    for await (const chunk of reply.body(half)) {
      if (response.destroyed) return;
      // Waiting for each write keeps a huge file out of memory.
      await new Promise((resolve) => response.write(chunk, resolve));
    }
  }
}
