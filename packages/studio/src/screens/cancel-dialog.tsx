import type { ReactNode } from "react";
import { useApi } from "../data/source.js";
import { useAction } from "../data/use-action.js";
import { Dialog } from "../ui/dialog.js";
import { ErrorNotice } from "../ui/states.js";
import { useArmed } from "../ui/use-armed.js";

export function CancelDialog({
  what,
  path,
  onClose,
}: {
  what: "run" | "batch";
  path: string;
  onClose(): void;
}): ReactNode {
  const api = useApi();
  const cancel = useAction(() => api.post(`${path}/cancel`).then(onClose));
  const isArmed = useArmed();
  return (
    <Dialog title={`Cancel this ${what}?`} onClose={onClose}>
      <p>
        Finished work is kept, and you can carry on later. Jobs that are still running are stopped, and may be
        charged all the same.
      </p>
      <ErrorNotice error={cancel.error} />
      <button
        type="button"
        className="primary"
        disabled={!isArmed || cancel.isBusy}
        onClick={() => cancel.perform()}
      >
        Cancel the {what}
      </button>
    </Dialog>
  );
}
