// Replies as models really give them, through the built CLI. The cluster's tests run these cases on a worker too.
import { open } from "../promise/in-process.js";
import { replicateCases } from "./replicate-cases.js";
import { serverCases } from "./server-cases.js";

replicateCases(open);
serverCases(open);
