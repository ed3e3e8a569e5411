import { type ReactNode, useEffect, useState } from "react";
import { useSettled } from "../data/use-forecast.js";
import { hrefWith, navigate, useAddress } from "../navigation/address.js";

// Each filter keeps its value in the address, so that Back and a reload keep it too.

interface FilterProps {
  readonly param: string;
  readonly label: string;
}

type Options = readonly (readonly [value: string | undefined, words: ReactNode])[];

export function Chips({ param, label, options }: FilterProps & { options: Options }): ReactNode {
  const chosen = useAddress().params[param];
  return (
    <nav className="chips" aria-label={label}>
      {options.map(([value, words]) => (
        <a key={value ?? ""} href={hrefWith({ [param]: value })} aria-current={value === chosen || undefined}>
          {words}
        </a>
      ))}
    </nav>
  );
}

export function SelectFilter({ param, label, options }: FilterProps & { options: Options }): ReactNode {
  const chosen = useAddress().params[param] ?? "";
  return (
    <select
      aria-label={label}
      value={chosen}
      onChange={({ target }) => navigate(hrefWith({ [param]: target.value }))}
    >
      {options.map(([value = "", words]) => (
        <option key={value} value={value}>
          {words}
        </option>
      ))}
    </select>
  );
}

export function SearchFilter({ param, label }: FilterProps): ReactNode {
  const chosen = useAddress().params[param] ?? "";
  const [typed, setTyped] = useState<string>();
  const settled = useSettled(typed);
  useEffect(() => {
    if (settled === undefined || settled !== typed) return;
    // A search is one step of the history, however many words it grows by.
    if (settled !== chosen) navigate(hrefWith({ [param]: settled }), chosen !== "" && settled !== "");
    else setTyped(undefined);
  }, [settled, typed, chosen, param]);
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={200}
      value={typed ?? chosen}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
}
