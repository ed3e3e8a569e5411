import { useMemo, useSyncExternalStore } from "react";
import { queryText } from "../data/api.js";

// Every view's address is in the fragment, as in `#/runs/ID?step=picture`, so that it works in a file too.

export type Params = Readonly<Record<string, string | undefined>>;

export interface Address {
  readonly path: string;
  readonly params: Params;
}

export function useAddress(): Address {
  const hash = useSyncExternalStore(onAddressChange, () => location.hash);
  return useMemo(() => parse(hash), [hash]);
}

export function href(path: string, params: Params = {}): string {
  return `#${path}${queryText(params)}`;
}

/** Gives the current address with some parameters changed. */
export function hrefWith(changes: Params): string {
  const { path, params } = parse(location.hash);
  return href(path, { ...params, ...changes });
}

/** @param replaces Whether Back should pass over the current address, as it should while a search is typed. */
export function navigate(to: string, replaces: boolean = false): void {
  if (!replaces) location.assign(to);
  else {
    history.replaceState(history.state, "", to);
    dispatchEvent(new HashChangeEvent("hashchange"));
  }
}

/** The address from which each entry of the history was reached, kept in that entry. */
export function rememberOrigins(): void {
  addEventListener("hashchange", ({ oldURL }) => {
    if (oldURL && history.state === null) history.replaceState({ from: new URL(oldURL).hash }, "");
  });
}

/** Leaves a view that a parameter has opened. If it was opened from here, this is the same as Back. */
export function closeView(param: string): void {
  const closed = hrefWith({ [param]: undefined });
  if (history.state?.from !== undefined && (history.state.from || "#/") === closed) history.back();
  else navigate(closed, true);
}

function onAddressChange(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

function parse(hash: string): Address {
  const { pathname, searchParams } = new URL(`studio:${hash.slice(1).replace(/^\/*/, "/")}`);
  return { path: pathname, params: Object.fromEntries(searchParams) };
}
