// The cluster's tests run these cases on a worker too.
import { open } from "./in-process.js";
import { resultCases } from "./results.js";

resultCases(open);
