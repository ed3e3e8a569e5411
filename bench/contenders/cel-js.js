import { Environment } from "@marcbachmann/cel-js";

/** Declared types let cel-js choose its operators once. */
export function compile() {
  return new Environment()
    .registerVariable("output", "string")
    .registerVariable("data", "map<string, double>")
    .parse('size(output) > 40 && data["score"] >= 0.7');
}
