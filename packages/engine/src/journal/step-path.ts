/** Turns a step path into a static path: `scenes[2]/picture` gives `scenes/picture`. */
export function withoutIndexes(path: string): string {
  return path.replaceAll(/\[\d+\]/g, "");
}

/** Whether the step at `path` has one of these static paths, or is nested inside a step that has. */
export function isWithin(path: string, staticPaths: readonly string[]): boolean {
  return staticPaths.some((staticPath) => `${withoutIndexes(path)}/`.startsWith(`${staticPath}/`));
}

/** Whether a handler asked for this step. Such steps have a `#` in their ids, which no declared step has. */
export function isHandlerCall(path: string): boolean {
  return path.includes("#");
}

/** Orders by path, with `scenes[2]` before `scenes[10]`, so that a list does not depend on which call was quicker. */
export function byPath(a: { readonly step: string }, b: { readonly step: string }): number {
  const padded = (path: string): string => path.replaceAll(/\d+/g, (digits) => digits.padStart(9, "0"));
  return padded(a.step) < padded(b.step) ? -1 : 1;
}

/** Gives what comes before each id in a path, outermost first: `scenes[2]/picture` gives the empty text and `scenes[2]/`. */
export function prefixesOf(path: string): string[] {
  return ["", ...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1))];
}
