import { resultCases } from "../promise/results.js";
import { onWorker } from "./support/project.js";

resultCases(onWorker);
