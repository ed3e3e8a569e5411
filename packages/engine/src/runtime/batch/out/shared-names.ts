import { InputError } from "@replicate-agent/core";
import type { CheckResult } from "../../../compiler/check/check.js";
import { hashOf } from "../../../values/hash.js";
import { withoutHashes } from "../../../values/secrets.js";
import type { Sheet } from "../rows/sheet.js";
import type { RowTask } from "../validate-rows.js";

const MAX_LISTED = 10;

/** The names are stored and shown, so secrets are hidden in them. */
export function savedNamesOf({ savedNames, secrets }: CheckResult): RowTask["savedNames"] {
  if (savedNames.size === 0) return undefined;
  return Array.from(savedNames, ([key, { name }]) => ({
    key: hashOf(key).slice(0, 16),
    name: withoutHashes(secrets.hide(name)),
  }));
}

/** Refuses rows whose `save_as` is known to give two files one name. */
export function assertNoSharedNames(sheet: Sheet, tasks: readonly RowTask[]): void {
  const users = new Map<string, { name: string; lines: number[] }>();
  for (const { row, savedNames = [] } of tasks) {
    for (const { key, name } of savedNames) {
      const user = users.get(key) ?? { name, lines: [] };
      user.lines.push(row.line);
      users.set(key, user);
    }
  }

  const shared = [...users.values()].filter(({ lines }) => lines.length > 1);
  if (shared.length === 0) return;
  const listed = shared
    .slice(0, MAX_LISTED)
    .map(({ name, lines }) => `\n  ${sheet.describeLines(lines)}: "${name}"`);
  const more = shared.length > MAX_LISTED ? `\n  and ${shared.length - MAX_LISTED} more` : "";
  throw new InputError(
    `${sheet.name}: save_as gives several rows' files the same name, so no row was started. Have it read a column that tells the rows apart.${listed.join("")}${more}`,
    { code: "bad_save_as" },
  );
}
