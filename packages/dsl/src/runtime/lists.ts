import type { Evaluation } from "./evaluation.js";
import { admit, type List, type Value } from "./values.js";

/** Reading an item through its descriptor takes a step of its own, beside whatever is done with it. */
export function itemAt(run: Evaluation, list: List, index: number): Value {
  run.spend(1);
  return admit(run, Object.getOwnPropertyDescriptor(list, index));
}

/** A checked copy, which is safe to hand to JavaScript's array methods. */
export function itemsOf(run: Evaluation, list: List): Value[] {
  return buildList(run, list.length, (index) => itemAt(run, list, index));
}

export function buildList<Item>(run: Evaluation, length: number, item: (index: number) => Item): Item[] {
  run.reserveList(length);
  const items = new Array<Item>(length);
  for (let index = 0; index < length; index++) items[index] = item(index);
  return items;
}

/** Gathers items whose number is not known beforehand. */
export function collect<Item>(run: Evaluation, source: Iterable<Item>): Item[] {
  const items: Item[] = [];
  for (const item of source) run.checkSize(items.push(item));
  return items;
}
