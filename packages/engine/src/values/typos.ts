import { plainName } from "@replicate-agent/core/internal";
import { distance } from "fastest-levenshtein";

/**
 * Whether a name is a typing error for the name of an input. A match is refused, so this test is stricter than the
 * suggestions in other messages. It does not take `note` for `mode`, or `image_2` for `image_1`.
 */
export function isTypo(given: string, input: string): boolean {
  const [typed, meant] = [given, input].map((name) => plainName(name).replaceAll("_", "")) as [
    string,
    string,
  ];
  if (typed === meant) return true;
  if (meant.length < 4 || typed.replaceAll(/\d/g, "") === meant.replaceAll(/\d/g, "")) return false;
  const isShuffled = [...typed].sort().join("") === [...meant].sort().join("");
  return distance(typed, meant) <= (isShuffled || meant.length >= 8 ? 2 : 1);
}
