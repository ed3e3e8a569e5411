/** From a step's path to its place in the workflow: `scenes[2]/picture` gives `scenes/picture`. */
export function withoutIndexes(path: string): string {
  return path.replaceAll(/\[\d+\]/g, "");
}

/** Whether the step at `path` is at one of these places, or inside one. */
export function isWithin(path: string, places: readonly string[]): boolean {
  return places.some((place) => `${withoutIndexes(path)}/`.startsWith(`${place}/`));
}
