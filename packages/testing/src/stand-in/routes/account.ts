import { jsonReply, type Reply } from "../../server/reply.js";

export const ACCOUNT = { type: "user", username: "stand-in", name: "Stand-in" } as const;

export function getAccount(): Reply {
  return jsonReply(200, ACCOUNT);
}
