import type { Host, Studio } from "../host.js";
import { usageError } from "./errors.js";

export function studioOf({ studio }: Host): Studio {
  if (studio) return studio;
  throw usageError("This application was built without the studio, which this command needs.");
}
