// Paid work is never lost and never bought twice in ordinary use. Each case runs the built CLI, in one process and on
// a worker.
import { commandCases } from "./commands.js";
import { fileCases } from "./files.js";
import { handlerCases } from "./handlers.js";
import { lostReplyCases } from "./lost-replies.js";
import { moneyCases } from "./money.js";
import { secretCases } from "./secrets.js";
import type { Open } from "./support.js";

export function promiseCases(open: Open) {
  for (const cases of [commandCases, lostReplyCases, fileCases, secretCases, moneyCases, handlerCases])
    cases(open);
}
