import type { Batch, BatchForecast } from "@replicate-agent/server";
import { type ReactNode, useState } from "react";
import { useApi } from "../../data/source.js";
import { useAction } from "../../data/use-action.js";
import { useForecast } from "../../data/use-forecast.js";
import { href } from "../../navigation/address.js";
import { Dialog } from "../../ui/dialog.js";
import { amountIn, NumberField, Spend } from "../../ui/forecast.js";
import { count, plural } from "../../ui/format.js";
import { CancelDialog } from "../cancel-dialog.js";
import { ShareDialog } from "../share-dialog.js";

export function BatchActions({
  batch: { id, status, counts, rows, canContinue },
}: {
  batch: Batch;
}): ReactNode {
  const api = useApi();
  const [dialog, setDialog] = useState<"retry" | "resume" | "cancel" | "share">();
  const close = (): void => setDialog(undefined);
  const path = `/batches/${id}`;
  const isRunning = status === "running" || counts.running > 0;
  return (
    <>
      {counts.paused > 0 && (
        <a className="button" href={href("/review", { batch: id })}>
          Review
        </a>
      )}
      {counts.succeeded < rows && (
        <button type="button" onClick={() => setDialog("share")}>
          Share for review…
        </button>
      )}
      <a className="button" href={api.urlOf(`${path}/results`)} download>
        Download results
      </a>
      {status === "running" && canContinue && (
        <button type="button" onClick={() => setDialog("cancel")}>
          Cancel…
        </button>
      )}
      {!isRunning && canContinue && counts.succeeded + counts.failed < rows && (
        <button type="button" onClick={() => setDialog("resume")}>
          Continue…
        </button>
      )}
      {!isRunning && counts.failed > 0 && (
        <button type="button" className="primary" onClick={() => setDialog("retry")}>
          Retry {count(counts.failed)} failed…
        </button>
      )}
      {(dialog === "retry" || dialog === "resume") && (
        <PassDialog path={`${path}/${dialog}`} isRetry={dialog === "retry"} onClose={close} />
      )}
      {dialog === "cancel" && <CancelDialog what="batch" path={path} onClose={close} />}
      {dialog === "share" && <ShareDialog target={{ batch: id }} onClose={close} />}
    </>
  );
}

function PassDialog({
  path,
  isRetry,
  onClose,
}: {
  path: string;
  isRetry: boolean;
  onClose(): void;
}): ReactNode {
  const api = useApi();
  const [budget, setBudget] = useState("");
  const body = { budget: amountIn(budget) };
  const forecasting = useForecast<BatchForecast>(path, { ...body, dryRun: true });
  const starting = useAction(() => api.post(path, body).then(onClose));
  const due = forecasting.forecast?.due;
  const obstacle =
    isRetry && due === 0
      ? "A person has rejected these rows, so they would only fail again. Open one to redo a step."
      : undefined;
  return (
    <Dialog title={isRetry ? "Retry the failed rows" : "Continue this batch"} onClose={onClose}>
      <p>Finished work is reused. You pay only for what failed, changed or never ran.</p>
      {!isRetry && (
        <NumberField
          label="The batch's budget in all, in dollars"
          hint="As before"
          value={budget}
          onChange={setBudget}
        />
      )}
      <Spend
        forecasting={forecasting}
        action={starting}
        verb={isRetry ? "Retry" : "Continue"}
        obstacle={obstacle}
      >
        <p className="quiet">This is for {plural(due ?? 0, "row")}.</p>
      </Spend>
    </Dialog>
  );
}
