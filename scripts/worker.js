// The worker, in the same process so that it has the signals and the exit code to itself.
import "./build.js";
import { deliverSignalsOnce } from "./signals.js";

process.chdir(process.env.INIT_CWD ?? ".");
deliverSignalsOnce();
await import("../apps/worker/dist/main.js");
