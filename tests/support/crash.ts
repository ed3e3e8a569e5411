import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { showRun } from "@replicate-agent/engine";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { expect } from "vitest";
import { startCli } from "./cli.js";

export const KILLS = Number(process.env.CRASH_KILLS ?? 12);
const SEED = Number(process.env.CRASH_SEED ?? 1);

/**
 * Takes the workflow `demo` in `cwd` to its end with the CLI, and kills it up to `most` times on the way. It gives the
 * run's result, how many kills landed, and how many requests the run gave up as lost.
 *
 * `flags` go on every command. If the run pauses with `doubtful_job`, `onDoubt` gives the flags of the next resume; without
 * it such a pause fails the test.
 */
export async function runThroughKills({
  seed,
  random,
  most,
  cwd,
  env,
  standIn,
  jobs,
  flags = [],
  onDoubt = undefined,
}) {
  let id: string | undefined;
  let answer: string[] | undefined;
  for (let kills = 0; ; ) {
    const again = ["workflows", "run", "demo", "--input", '{"topic": "tea"}'];
    const command =
      answer || (id && random.below(2) === 0) ? ["runs", "resume", id, ...(answer ?? [])] : again;
    const requestsBefore = standIn.requests.length;
    const { child, done } = startCli([...command, ...flags, "--json"], { cwd, env });
    if (kills < most) {
      // Counting requests, and then milliseconds, spreads the kills over the run however fast the machine is.
      const after = requestsBefore + 1 + random.below(16);
      const jitter = random.below(25);
      const due = standIn.waitFor(() => standIn.requests.length >= after).then(() => setTimeout(jitter));
      due.then(() => child.kill("SIGKILL")).catch(() => {});
    }
    const { code, signal, stderr, events } = await done;
    const result = events().at(-1);
    const wasAnswer = answer !== undefined;
    answer = undefined;
    // A run that has started a job is in the store.
    if (jobs.length > 0) id ??= result?.run;
    if (signal === "SIGKILL") kills += 1;
    if (signal === "SIGKILL" && result?.status !== "succeeded") continue;
    // Three refused creates in a row fail a step, and a resume tries it again.
    if (result?.error?.code === "start_failed") continue;
    if (onDoubt && result?.error?.code === "doubtful_job") {
      id = result.id;
      answer = await onDoubt({ wasAnswer, requests: standIn.requests.slice(requestsBefore) });
      continue;
    }
    expect({ seed, status: result?.status, error: result?.error, stderr: code ? stderr : "" }).toEqual({
      seed,
      status: "succeeded",
      stderr: "",
    });

    const store = openSqliteStore(join(cwd, ".replicate-agent"));
    const calls = (await showRun(store, result.id)).steps.flatMap((step) => step.calls);
    await store.close();
    return { result, kills, lost: calls.filter(({ error }) => error?.code === "lost_start").length };
  }
}

/** Runs `trial(seed, most)`, which gives how many kills landed, until there have been enough of them. */
export async function repeatTrials(wanted, atOnce, trial) {
  let kills = 0;
  let runs = 0;
  const worker = async () => {
    while (kills < wanted) {
      const landed = await trial(SEED * 1_000_000 + runs++, 3);
      kills += landed;
    }
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
  return { kills, runs };
}
