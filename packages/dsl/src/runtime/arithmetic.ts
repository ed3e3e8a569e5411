import type { ArithmeticOperator } from "../syntax/tree.js";
import type { Evaluation } from "./evaluation.js";
import { buildList, itemsOf } from "./lists.js";
import { describe, expectInteger, isList, isNumeric, type List, type Value } from "./values.js";

type Operation<Operand> = (run: Evaluation, left: Operand, right: Operand) => Operand;

const addNumbers = numeric("+", (_run, left, right) => left + right);
const multiplyNumbers = numeric("*", (_run, left, right) => left * right);

export const ARITHMETIC: Record<ArithmeticOperator, Operation<Value>> = {
  "+": add,
  "-": numeric("-", (_run, left, right) => left - right),
  "*": multiply,
  "/": numeric("/", (run, left, right) => left / nonZero(run, right)),
  "//": numeric("//", floorDivide),
  "%": numeric("%", modulo),
  "**": numeric("**", power),
};

/** Refuses a number that Python would hold as an exact integer and a double cannot. Also turns -0 into 0. */
export function exactInteger(run: Evaluation, number: number): number {
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number + 0;
  return run.fail("overflow", "The result is too large: whole numbers must stay below 2**53");
}

function numeric(symbol: ArithmeticOperator, operation: Operation<number>): Operation<Value> {
  return (run, left, right) => {
    if (!isNumeric(left) || !isNumeric(right)) {
      return run.fail("wrong_type", `Cannot apply ${symbol} to ${describe(left)} and ${describe(right)}`);
    }
    const result = operation(run, Number(left), Number(right));
    if (Number.isSafeInteger(Number(left)) && Number.isSafeInteger(Number(right)))
      return exactInteger(run, result);
    return Number.isFinite(result)
      ? result + 0
      : run.fail("overflow", "The result is too large for a number");
  };
}

function add(run: Evaluation, left: Value, right: Value): Value {
  if (typeof left === "string" && typeof right === "string") {
    run.reserveText(left.length + right.length);
    return left + right;
  }
  if (isList(left) && isList(right)) {
    run.checkSize(left.length + right.length);
    return itemsOf(run, left).concat(itemsOf(run, right));
  }
  return addNumbers(run, left, right);
}

function multiply(run: Evaluation, left: Value, right: Value): Value {
  if (typeof left === "string" || isList(left)) return repeat(run, left, right);
  if (typeof right === "string" || isList(right)) return repeat(run, right, left);
  return multiplyNumbers(run, left, right);
}

function repeat(run: Evaluation, sequence: string | List, count: Value): Value {
  const times = Math.max(0, expectInteger(run, count, "The number of repeats"));
  if (typeof sequence === "string") {
    run.reserveText(sequence.length * times);
    return sequence.repeat(times);
  }
  const items = itemsOf(run, sequence);
  return buildList(run, items.length * times, (index) => items[index % items.length]);
}

function nonZero(run: Evaluation, divisor: number): number {
  return divisor === 0 ? run.fail("division_by_zero", "Division by zero") : divisor;
}

/** The result takes the sign of the divisor, where JavaScript's takes that of the dividend. */
function modulo(run: Evaluation, left: number, right: number): number {
  const remainder = left % nonZero(run, right);
  return opposesSign(remainder, right) ? remainder + right : remainder;
}

/** Works from the exact remainder, because flooring a rounded quotient makes `1 // 0.1` 10 instead of 9. */
function floorDivide(run: Evaluation, left: number, right: number): number {
  const remainder = left % nonZero(run, right);
  const quotient = (left - remainder) / right - (opposesSign(remainder, right) ? 1 : 0);
  const floor = Math.floor(quotient);
  return quotient - floor > 0.5 ? floor + 1 : floor;
}

function opposesSign(remainder: number, divisor: number): boolean {
  return remainder !== 0 && remainder < 0 !== divisor < 0;
}

function power(run: Evaluation, base: number, exponent: number): number {
  if (exponent < 0) nonZero(run, base);
  if (base < 0 && !Number.isInteger(exponent)) {
    run.fail("wrong_value", "A negative number has no real fractional power");
  }
  if (Number.isInteger(base) && Number.isInteger(exponent) && Math.abs(exponent) <= 53) {
    // JavaScript's ** can be off in the last digit, as in 10 ** -5. Multiplying whole numbers is exact.
    let product = 1;
    for (let count = Math.abs(exponent); count > 0; count--) product *= base;
    if (Number.isSafeInteger(product)) return exponent < 0 ? 1 / product : product;
  }
  return base ** exponent;
}
