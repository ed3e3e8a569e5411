import type { Run, Take } from "@replicate-agent/server";
import type { ReactNode } from "react";
import { useSource } from "../../data/source.js";
import { useAction } from "../../data/use-action.js";
import { duration, money } from "../../ui/format.js";
import { ErrorNotice } from "../../ui/states.js";
import { Text, Value } from "../../ui/value.js";

/** A step's takes side by side. */
export function Takes({ run, takes }: { run: Run; takes: readonly Take[] }): ReactNode {
  const { api } = useSource();
  const using = useAction(async ({ step, take }: Take) => api?.post(`/runs/${run.id}/use`, { step, take }));
  return (
    <>
      <ol className="takes" aria-label="Takes">
        {takes.map((each) => {
          const { take, value, current, prompt, note, model, cost, durationMs } = each;
          return (
            <li key={take} aria-current={current || undefined}>
              <h3>
                Take {take} {current && <span className="tag running">In use</span>}
              </h3>
              <Value value={value} name={`Take ${take}`} />
              <p className="quiet">
                {[model, money(cost), duration(durationMs)].filter(Boolean).join(" · ")}
              </p>
              {prompt && (
                <blockquote>
                  <Text text={prompt} first={240} />
                </blockquote>
              )}
              {note && !prompt?.includes(note) && <Text text={`Note: ${note}`} first={240} />}
              {api && !current && (
                <button
                  type="button"
                  disabled={using.isBusy || run.status === "running"}
                  onClick={() => using.perform(each)}
                >
                  Use take {take}
                </button>
              )}
            </li>
          );
        })}
      </ol>
      <ErrorNotice error={using.error} />
    </>
  );
}
