import { excerpt } from "../errors.js";
import { exactInteger } from "../runtime/arithmetic.js";
import type { Evaluation } from "../runtime/evaluation.js";
import { expectInteger, expectNumber, type Value } from "../runtime/values.js";
import { DECIMAL } from "../syntax/lexer.js";

const INTEGER_TEXT = /^\p{White_Space}*([+-]?\d(?:_?\d)*)\p{White_Space}*$/u;
const FLOAT_TEXT = new RegExp(String.raw`^\p{White_Space}*([+-]?${DECIMAL})\p{White_Space}*$`, "u");
/** No double has a digit that matters further than this from the decimal point. */
const MAX_DECIMAL_PLACES = 330;
const STEPS_PER_ROUNDING = 16;

export function toInt(run: Evaluation, value: Value): number {
  const number =
    typeof value === "string"
      ? readNumber(run, value, INTEGER_TEXT, "a whole number")
      : expectNumber(run, value, "The argument of int()");
  return exactInteger(run, Math.trunc(number));
}

export function toFloat(run: Evaluation, value: Value): number {
  if (typeof value !== "string") return expectNumber(run, value, "The argument of float()");
  return finite(run, readNumber(run, value, FLOAT_TEXT, "a number"));
}

/** Python's `round()`: a tie goes to the even neighbour. */
export function round(run: Evaluation, value: Value, digits: Value): number {
  const number = expectNumber(run, value, "The argument of round()");
  const wanted = digits === null ? 0 : expectInteger(run, digits, "The number of digits");
  const places = Math.max(-MAX_DECIMAL_PLACES, Math.min(MAX_DECIMAL_PLACES, wanted));
  const rounded = Math.sign(number) * roundMagnitude(run, Math.abs(number), places);
  return digits === null || Number.isSafeInteger(number) ? exactInteger(run, rounded) : finite(run, rounded);
}

/**
 * Rounds with exact fractions. 2.675 is stored as slightly less and is not a tie, but scaling by 100 would make it one.
 */
function roundMagnitude(run: Evaluation, magnitude: number, places: number): number {
  if (places === 0) return magnitude % 2 === 0.5 ? magnitude - 0.5 : Math.round(magnitude);
  let whole = magnitude;
  let doublings = 0;
  for (; !Number.isInteger(whole); doublings++) whole *= 2;
  run.spend(STEPS_PER_ROUNDING + Math.abs(places) + (doublings >> 3));

  const scale = 10n ** BigInt(Math.abs(places));
  const numerator = BigInt(whole) * (places > 0 ? scale : 1n);
  const denominator = (places > 0 ? 1n : scale) << BigInt(doublings);
  const floor = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  const roundsUp = excess > 0n || (excess === 0n && floor % 2n === 1n);
  return Number(`${roundsUp ? floor + 1n : floor}e${-places}`);
}

function readNumber(run: Evaluation, text: string, form: RegExp, kind: string): number {
  run.spend(text.length);
  const digits = form.exec(text)?.[1];
  if (digits === undefined) return run.fail("wrong_value", `Cannot read ${excerpt(text)} as ${kind}`);
  return Number(digits.replaceAll("_", ""));
}

function finite(run: Evaluation, number: number): number {
  return Number.isFinite(number) ? number + 0 : run.fail("overflow", "The result is too large for a number");
}
