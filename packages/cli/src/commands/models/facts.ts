import type { ModelDetail } from "@replicate-agent/engine";
import { excerpt } from "../../output/format.js";
import { outputOf } from "../../output/inputs.js";
import type { Row } from "../../output/table.js";

const DESCRIPTION_LENGTH = 300;

/** An indented row for each thing that is known of a model. */
export function factsOf({ description, page, outputSchema, price, provider }: ModelDetail): Row[] {
  const sources = { user: "from your prices", provider: `from ${provider}`, dataset: `as of ${price?.asOf}` };
  const facts = {
    About: description && excerpt(description, DESCRIPTION_LENGTH),
    Price: price ? `${price.summary}, ${sources[price.source]}` : "not known",
    Page: page,
    Output: outputSchema && outputOf(outputSchema),
  };
  return Object.entries(facts).flatMap(([label, value]) => (value ? [["", `${label}:`, value]] : []));
}
