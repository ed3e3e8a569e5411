import * as z from "zod";
import { catalogFile, dagFile } from "./format.js";

/** The JSON Schema of a workflows file, from the same definitions that the loader uses. */
export function workflowsFileSchema(): Record<string, unknown> {
  const schema = z.toJSONSchema(z.union([catalogFile, dagFile]), {
    io: "input",
    target: "draft-7",
    reused: "ref",
  });
  return { title: "replicate-agent workflows file", ...schema };
}
