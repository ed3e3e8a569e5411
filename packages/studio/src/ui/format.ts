import type { Cost, CostBasis, Forecast } from "@replicate-agent/server";

const USD = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 4 });
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function dollars(usd: number): string {
  return usd > 0 && usd < 0.0001 ? "under $0.0001" : USD.format(usd);
}

/** A call that has no price is not free, so it is never shown as zero. */
export function money({ usd, unpriced }: Cost): string {
  if (unpriced === 0) return dollars(usd);
  return usd === 0 ? `${count(unpriced)} unpriced` : `${dollars(usd)} + ${count(unpriced)} unpriced`;
}

/** A total, with whether it is billed, computed or estimated. */
export function total(cost: Cost, basis: CostBasis | undefined): string {
  const parts = Object.entries(basis ?? {}).filter(([, usd]) => usd > 0);
  const words = parts.map(([kind, usd]) => (parts.length > 1 ? `${dollars(usd)} ${kind}` : kind));
  if (words.length === 0) return money(cost);
  const priced = `${dollars(cost.usd)} (${words.join(", ")})`;
  return cost.unpriced === 0 ? priced : `${priced} + ${count(cost.unpriced)} unpriced`;
}

export function price({
  usd,
  unpriced,
  openEnded,
}: Pick<Forecast, "usd" | "unpriced" | "openEnded">): string {
  const known = `${dollars(usd)}${openEnded ? " or more" : ""}`;
  if (unpriced > 0)
    return usd > 0 ? `${known}, and ${plural(unpriced, "unpriced call")}` : plural(unpriced, "unpriced call");
  return usd === 0 && openEnded ? "a cost that cannot be foreseen" : known;
}

export function count(number: number): string {
  return number.toLocaleString("en-US");
}

export function plural(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const [hours, minutes, seconds] = [ms / 3_600_000, (ms / 60_000) % 60, (ms / 1000) % 60].map(Math.floor);
  return hours ? `${hours} h ${minutes} min` : `${minutes} min ${seconds} s`;
}

export function time(at: number): string {
  return TIME.format(at);
}

export function size(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
