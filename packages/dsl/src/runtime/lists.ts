import type { Evaluation } from "./evaluation.js";
import { checkedValue, type List, type Value } from "./values.js";

/** Reads and checks one item. The read counts as one step, on top of whatever the caller does with the item. */
export function itemAt(run: Evaluation, list: List, index: number): Value {
  run.spend(1);
  return checkedValue(run, Object.getOwnPropertyDescriptor(list, index));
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
  for (const item of source) {
    items.push(item);
    run.checkSize(items.length);
  }
  return items;
}
