import type { Forecast } from "@replicate-agent/server";
import type { ReactNode } from "react";
import { useWorkflows } from "../data/queries.js";
import type { Action } from "../data/use-action.js";
import type { Forecasting } from "../data/use-forecast.js";
import { price } from "./format.js";
import { ErrorNotice, Notice } from "./states.js";
import { useArmed } from "./use-armed.js";

type Priced = Pick<Forecast, "usd" | "unpriced" | "openEnded"> & { readonly warnings?: readonly string[] };

interface SpendProps {
  readonly forecasting: Forecasting<Priced>;
  readonly action: Action<[]>;
  /** The button's words. */
  readonly verb: string;
  /** A reason why the request cannot be made yet. */
  readonly obstacle?: string | undefined;
  /** The budget that the request sets. */
  readonly budget?: number | undefined;
  /** More about what will be done. */
  readonly children?: ReactNode;
}

/** What the check has found and what a request should cost, and only then the button that makes it. */
export function Spend({
  forecasting: { forecast, error, isChecking },
  action,
  verb,
  obstacle,
  budget = Infinity,
  children,
}: SpendProps): ReactNode {
  const offline = useWorkflows().data?.offline;
  const isArmed = useArmed(forecast !== undefined && obstacle === undefined);
  return (
    <div className="spend">
      <div role="status">
        {isChecking && <p className="loading">Checking…</p>}
        {forecast?.warnings?.map((warning) => (
          <Notice key={warning} tone="paused">
            {warning}
          </Notice>
        ))}
        {forecast && (
          <p className="forecast">
            Forecast: <strong>{price(forecast)}</strong>
          </p>
        )}
        {forecast && forecast.usd > budget && (
          <Notice tone="paused">The budget is less than this, so the work will pause before its end.</Notice>
        )}
        {forecast && offline && <p className="quiet">Offline, nothing is spent.</p>}
        {Boolean(forecast?.unpriced) && !offline && (
          <p className="quiet">An unpriced call is not free. Its price is not known.</p>
        )}
        {forecast && children}
        {obstacle && <p className="quiet">{obstacle}</p>}
      </div>
      <ErrorNotice error={error ?? action.error} />
      <button
        type="button"
        className="primary"
        disabled={!isArmed || action.isBusy}
        onClick={() => action.perform()}
      >
        {verb}
      </button>
    </div>
  );
}

/** An optional amount, as its field has it. */
export function amountIn(text: string): number | undefined {
  return text.trim() === "" ? undefined : Number(text);
}

export function NumberField({
  label,
  hint,
  value,
  onChange,
}: {
  label: string;
  hint: string;
  value: string;
  onChange(text: string): void;
}): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      <input
        type="number"
        min={0}
        step="any"
        placeholder={hint}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}
