// Runs one cheap model on each provider that has a key, and reports on what its documentation leaves open.
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { formatUsd, messageOf, parseModel } from "../../packages/engine/dist/index.js";
import { fal, replicate } from "../../packages/providers/dist/index.js";
import { INPUT, probe } from "./probe.js";

const MODELS = ["black-forest-labs/flux-schnell", "fal:fal-ai/flux/schnell"];
const PROVIDERS = { replicate: replicate(), fal: fal() };

const { values, positionals } = parseArgs({
  options: { yes: { type: "boolean" }, wait: { type: "string", default: "120" } },
  allowPositionals: true,
});
if (!(Number(values.wait) >= 0)) stop("--wait takes a number of seconds.");

const planned = [];
for (const name of positionals.length > 0 ? positionals : MODELS) {
  const { provider: providerName, model } = parseModel(name);
  if (!Object.hasOwn(PROVIDERS, providerName)) stop(`${name} is neither on Replicate nor on fal.`);
  const provider = PROVIDERS[providerName];
  try {
    await provider.doctor();
    planned.push({ name, provider, info: await provider.describe(model) });
  } catch (error) {
    console.log(`${name} is left out. ${messageOf(error)}`);
  }
}
if (planned.length === 0) stop("There is nothing to try. Set REPLICATE_API_TOKEN or FAL_KEY.");

console.log("This buys one picture from each of these:");
for (const { name, info } of planned) console.log(`  ${name}: ${priceOf(info)}`);
if (!values.yes && !(await agrees())) stop("Nothing was bought.");

for (const { name, provider, info } of planned) {
  console.log(`\n${name}`);
  try {
    for await (const finding of probe(provider, info, Number(values.wait))) console.log(`  ${finding}`);
  } catch (error) {
    console.log(`  It failed: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
process.exit();

function priceOf({ quote, page }) {
  if (!quote) return `its provider gives no price, so read it at ${page}`;
  const usd = quote.estimate?.(INPUT);
  return usd === undefined ? quote.summary : `about ${formatUsd(usd)}, at ${quote.summary}`;
}

/** The end of the input is a no. */
async function agrees() {
  process.stdout.write("Go on? [y/N] ");
  for await (const line of createInterface(process.stdin)) return /^y(es)?$/i.test(line.trim());
  return false;
}

function stop(message) {
  console.error(message);
  process.exit(2);
}
