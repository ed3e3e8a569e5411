import { fileCases } from "../promise/files.js";
import { moneyCases } from "../promise/money.js";
import { secretCases } from "../promise/secrets.js";
import { onWorker } from "./support/project.js";

fileCases(onWorker);
secretCases(onWorker);
moneyCases(onWorker);
