import { findLeaves, isFile } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { decode } from "../values/codec.js";
import { hashOf } from "../values/hash.js";
import type { History } from "./history.js";
import { byPath, prefixesOf, withoutIndexes } from "./step-path.js";
import type { StoredTake, TakeHistory } from "./take-history.js";

const indexes = new WeakMap<TakeHistory, TakeIndex>();

/**
 * Finds the takes that a step can see, looking nearest to the step first. Each take is indexed under every prefix of
 * its path, so that a search from one of many items does not go through the others. Only runs that ask a person need
 * the index, so it is built on first use.
 */
export class TakeIndex {
  private indexed = 0;
  /** The takes under a prefix whose values have a part, once for each time that they have it. */
  private readonly byPart = new Map<string, StoredTake[]>();
  /** The paths under a prefix of the steps with an id. */
  private readonly byId = new Map<string, Set<string>>();
  /** The paths of the steps with takes that are at a path or inside it. */
  private readonly within = new Map<string, Set<string>>();

  private constructor(private readonly history: History) {}

  static of(history: History): TakeIndex {
    const index = indexes.get(history.takes) ?? new TakeIndex(history);
    indexes.set(history.takes, index);
    for (const take of history.takes.all.slice(index.indexed)) index.add(take);
    return index;
  }

  /**
   * Gives the current takes that made each of these values, as seen from the step at `from`. Where several takes have
   * the same value, they are handed out in the order of their paths.
   */
  makersOf(values: readonly unknown[], from: string): StoredTake[][] {
    const prefixes = prefixesOf(from).toReversed();
    const unused = new Map<string, StoredTake[]>();
    const nextMaker = (part: string): StoredTake[] => {
      const makers = unused.get(part) ?? this.nearestMakers(part, prefixes);
      unused.set(part, makers);
      return makers.length > 1 ? makers.splice(-1) : makers;
    };
    return values.map((value) => [...new Set(partsOf(value).flatMap(nextMaker))]);
  }

  /** Gives the current takes of the steps inside an item or a cell. */
  takesIn(path: string): StoredTake[] {
    return [...(this.within.get(path) ?? [])].flatMap((step) => this.history.currentTake(step) ?? []);
  }

  /**
   * Gives the paths of the calling steps that make up the step `id`, as seen from the step at `from`.
   *
   * @param output The value of that step there. It tells the rounds of a loop, or the visits to a state, apart.
   */
  callersOf(id: string, output: unknown, from: string): string[] {
    const { currentResults, passedOver } = this.history;
    const isOnly = this.byId.get(` ${id}`)?.size === 1;
    const gaveOutput = (path: string): boolean => {
      const result = currentResults.get(path);
      return result !== undefined && (isOnly || hashOf(decode(result.value)) === hashOf(output));
    };
    for (const prefix of prefixesOf(from).toReversed()) {
      const paths = this.byId.get(`${prefix} ${id}`) ?? new Set<string>();
      const own = prefix + id;
      const path = paths.has(own) && gaveOutput(own) ? own : [...paths].findLast(gaveOutput);
      if (path === undefined) continue;
      const isRemoved = (step: string): boolean => passedOver.has(step) && !passedOver.has(path);
      return [...(this.within.get(path) ?? [])].filter(
        (step) => currentResults.has(step) && !isRemoved(step),
      );
    }
    return [];
  }

  /** The last of the list is the first in order. A model's take counts before that of a tool which passed the part on. */
  private nearestMakers(part: string, prefixes: readonly string[]): StoredTake[] {
    for (const prefix of prefixes) {
      const current = (this.byPart.get(`${prefix} ${part}`) ?? []).filter(
        (take) => this.history.currentTake(take.success.step) === take,
      );
      const ofModels = current.filter(({ call }) => call);
      if (current.length > 0)
        return (ofModels.length > 0 ? ofModels : current).sort((a, b) => byPath(b.success, a.success));
    }
    return [];
  }

  private add(take: StoredTake): void {
    const { step, value } = take.success;
    const prefixes = prefixesOf(step);
    this.indexed += 1;
    for (const part of partsOf(decode(value))) {
      for (const key of prefixes.map((prefix) => `${prefix} ${part}`)) {
        const takes = this.byPart.get(key) ?? [];
        takes.push(take);
        this.byPart.set(key, takes);
      }
    }
    for (const [depth, id] of withoutIndexes(step).split("/").entries()) {
      const path = prefixes[depth] + id;
      addTo(this.within, path, step);
      if (depth > 0) addTo(this.within, (prefixes[depth] as string).slice(0, -1), step);
      for (const prefix of prefixes.slice(0, depth + 1)) addTo(this.byId, `${prefix} ${id}`, path);
    }
  }
}

/** Gives the hashes of the files and texts in a value, by which it is recognised after other steps have passed it on. */
function partsOf(value: unknown): string[] {
  const isPart = (leaf: unknown): leaf is unknown => isFile(leaf) || (isText(leaf) && leaf !== "");
  const parts = findLeaves(value, isPart);
  return (parts.length > 0 ? parts : [value]).map((part) => hashOf(part));
}

function addTo(sets: Map<string, Set<string>>, key: string, item: string): void {
  sets.set(key, (sets.get(key) ?? new Set<string>()).add(item));
}
