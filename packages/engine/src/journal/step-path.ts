/** From a step's path to its place in the workflow: `scenes[2]/picture` gives `scenes/picture`. */
export function withoutIndexes(path: string): string {
  return path.replaceAll(/\[\d+\]/g, "");
}

/** Whether the step at `path` is at one of these places, or inside one. */
export function isWithin(path: string, staticPaths: readonly string[]): boolean {
  return staticPaths.some((staticPath) => `${withoutIndexes(path)}/`.startsWith(`${staticPath}/`));
}

/** The steps that a handler asks for have a `#` in their ids, and no declared step has. */
export function isHandlersCall(path: string): boolean {
  return path.includes("#");
}

/** Orders by path, with `scenes[2]` before `scenes[10]`, so that a list does not depend on which call was quicker. */
export function byPath(a: { readonly step: string }, b: { readonly step: string }): number {
  const padded = (path: string): string => path.replaceAll(/\d+/g, (digits) => digits.padStart(9, "0"));
  return padded(a.step) < padded(b.step) ? -1 : 1;
}
