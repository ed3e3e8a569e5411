import { commandCases } from "../promise/commands.js";
import { editCases } from "../promise/edits.js";
import { handlerCases } from "../promise/handlers.js";
import { lostReplyCases } from "../promise/lost-replies.js";
import { onWorker } from "./support/project.js";

commandCases(onWorker);
lostReplyCases(onWorker);
handlerCases(onWorker);
editCases(onWorker);
