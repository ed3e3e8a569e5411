import type { ReviewLink } from "@replicate-agent/server";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { QuestionFilter } from "../data/source.js";
import { useApi } from "../data/source.js";
import { useAction } from "../data/use-action.js";
import { Dialog } from "../ui/dialog.js";
import { amountIn, NumberField } from "../ui/forecast.js";
import { plural, time } from "../ui/format.js";
import { ErrorNotice, Notice } from "../ui/states.js";

const DAY = 86_400;

/** Makes and revokes the review links of one run or batch. */
export function ShareDialog({ target, onClose }: { target: QuestionFilter; onClose(): void }): ReactNode {
  const api = useApi();
  const [days, setDays] = useState("");
  const [takes, setTakes] = useState("");
  const [budget, setBudget] = useState("");
  const [url, setUrl] = useState<string>();
  const { data: links = [] } = useQuery({
    queryKey: ["links", target],
    queryFn: () => api.get<{ links: ReviewLink[] }>("/links", { ...target }),
    select: ({ links }) => links.filter(({ revoked, expiresAt }) => !revoked && expiresAt > Date.now()),
  });
  const create = useAction(async () => {
    const limits = {
      expiresIn: days ? Number(days) * DAY : undefined,
      maxTakes: amountIn(takes),
      budget: amountIn(budget),
    };
    setUrl((await api.post<{ url: string }>("/links", { ...target, ...limits })).url);
  });
  const revoke = useAction((id: string) => api.delete(`/links/${id}`).then(() => setUrl(undefined)));

  return (
    <Dialog title="Share for review" onClose={onClose}>
      <p>
        Whoever has the link can see and answer these questions, with their prompts and costs. It opens
        nothing else.
      </p>
      {url ? (
        <>
          <label className="field">
            <span>Review link, which is shown only now</span>
            <input readOnly value={url} ref={(input) => input?.select()} />
          </label>
          {/^(localhost|127\.|\[::1\])/.test(location.hostname) && (
            <Notice tone="paused">
              This address works only on this computer. To share it, start the studio with <code>--host</code>
              , and open it by a name that others can reach.
            </Notice>
          )}
        </>
      ) : (
        <>
          <div className="field-row">
            <NumberField label="Days it lasts" hint="7" value={days} onChange={setDays} />
            <NumberField label="New takes of each" hint="3" value={takes} onChange={setTakes} />
            <NumberField label="Budget, in dollars" hint="None" value={budget} onChange={setBudget} />
          </div>
          <button type="button" className="primary" disabled={create.isBusy} onClick={() => create.perform()}>
            Make a link
          </button>
        </>
      )}
      <ErrorNotice error={create.error ?? revoke.error} />
      {links.map(({ id, expiresAt, used }) => (
        <p key={id} className="facts">
          <span>
            A link that works until {time(expiresAt)} has asked for {plural(used.takes, "new take")}.
          </span>
          <button type="button" onClick={() => revoke.perform(id)}>
            Revoke
          </button>
        </p>
      ))}
    </Dialog>
  );
}
