import type { Model, Models } from "@replicate-agent/server";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useWorkflows } from "../data/queries.js";
import { useApi } from "../data/source.js";
import { href, useAddress } from "../navigation/address.js";
import { useTitle } from "../navigation/use-screen.js";
import { SearchFilter } from "../ui/filters.js";
import { ScreenHeader, Scroller } from "../ui/layout.js";
import { Empty, Loaded, Notice } from "../ui/states.js";
import { Text } from "../ui/value.js";
import type { Schema } from "./start/fields.js";

/** Each search asks the providers, so it is not repeated by itself. */
const ONCE = { refetchInterval: false, staleTime: Infinity } as const;

export function ModelsScreen(): ReactNode {
  const { search = "", name } = useAddress().params;
  const workflows = useWorkflows();
  useTitle(name ?? "Models");
  return (
    <>
      <ScreenHeader
        title="Models"
        above={name !== undefined && <a href={href("/models", { search })}>← The search</a>}
      />
      <Loaded query={workflows} what="the models">
        {({ offline }) =>
          offline ? (
            <Empty title="Models cannot be looked up offline">
              Start the studio without <code>--offline</code>. Looking costs nothing.
            </Empty>
          ) : name === undefined ? (
            <Search words={search.trim()} />
          ) : (
            <OneModel name={name} />
          )
        }
      </Loaded>
    </>
  );
}

function Search({ words }: { words: string }): ReactNode {
  const api = useApi();
  const query = useQuery({
    ...ONCE,
    queryKey: ["models", words],
    queryFn: () => api.get<Models>("/models", { search: words }),
    enabled: words !== "",
  });
  return (
    <>
      <div className="filters">
        <SearchFilter param="search" label="Search for a model" />
      </div>
      {words === "" ? (
        <Empty title="Find a model">
          Say what it should do, such as "remove background". You get its inputs, its price and a step to
          paste.
        </Empty>
      ) : (
        <Loaded query={query} what="the models">
          {({ models, failures }) => (
            <>
              {failures.map(({ provider, error }) => (
                <Notice key={provider} tone="paused">
                  {provider} was not searched: {error.message}
                </Notice>
              ))}
              {models.length === 0 && <Empty title="No model fits these words">Try fewer, or others.</Empty>}
              <div className="columns">
                {models.map((model) => (
                  <ModelCard
                    key={model.name}
                    model={model}
                    to={href("/models", { search: words, name: model.name })}
                  />
                ))}
              </div>
            </>
          )}
        </Loaded>
      )}
    </>
  );
}

function OneModel({ name }: { name: string }): ReactNode {
  const api = useApi();
  const query = useQuery({
    ...ONCE,
    queryKey: ["model", name],
    queryFn: () => api.get<Model>("/model", { name }),
  });
  return (
    <Loaded query={query} what="the model">
      {(model) => <ModelCard model={model} />}
    </Loaded>
  );
}

/** @param to The address of the model's own view. With it, the card only names the inputs. */
function ModelCard({ model, to }: { model: Model; to?: string }): ReactNode {
  const { name, provider, description, page, price, step, inputSchema = {}, outputSchema } = model;
  const { properties = {}, required = [] } = inputSchema as Schema;
  const sources = { user: "from your prices", provider: `from ${provider}`, dataset: `as of ${price?.asOf}` };
  return (
    <article className="panel model">
      <h2>{to ? <a href={to}>{name}</a> : name}</h2>
      <p className="facts">
        <strong>{price?.summary ?? "Unpriced"}</strong>
        {price && sources[price.source]}
        {page?.startsWith("https://") && (
          <a href={page} target="_blank" rel="noreferrer">
            Its page
          </a>
        )}
      </p>
      {description && <Text text={description} first={to ? 200 : 2000} />}
      <dl className="fields">
        {outputSchema && (
          <div>
            <dt>Output</dt>
            <dd>{typeOf(outputSchema as Schema)}</dd>
          </div>
        )}
        {to ? (
          <div>
            <dt>Inputs</dt>
            <dd className="clamped">{Object.keys(properties).join(", ") || "Not known"}</dd>
          </div>
        ) : (
          Object.entries(properties).map(([key, schema]) => (
            <div key={key}>
              <dt>
                <code>{key}</code> · {typeOf(schema)} · {required.includes(key) ? "required" : "optional"}
              </dt>
              <dd>
                {[
                  schema.description,
                  schema.enum && `One of: ${schema.enum.join(", ")}.`,
                  schema.default !== undefined && `Default: ${JSON.stringify(schema.default)}.`,
                ]
                  .filter(Boolean)
                  .join(" ")}
              </dd>
            </div>
          ))
        )}
      </dl>
      <Scroller label={`A step that calls ${name}`}>
        <pre>
          <code className="command">{step}</code>
        </pre>
      </Scroller>
    </article>
  );
}

function typeOf({ type, format, items, anyOf, properties }: Schema): string {
  if (format === "uri") return "file";
  if (items) return `list of ${typeOf(items)}`;
  if (properties)
    return `{ ${Object.entries(properties)
      .map(([key, part]) => `${key}: ${typeOf({ ...part, properties: undefined })}`)
      .join(", ")} }`;
  return (anyOf?.map(typeOf) ?? [type ?? "any"].flat()).join(" or ");
}
