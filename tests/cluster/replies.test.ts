import { replicateCases } from "../replies/replicate-cases.js";
import { serverCases } from "../replies/server-cases.js";
import { onWorker } from "./support/project.js";

replicateCases(onWorker);
serverCases(onWorker);
