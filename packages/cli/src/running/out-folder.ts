import { usageError } from "../program/errors.js";
import { whyNotWritable } from "../project/writable.js";

export function assertOutFolder(dir: string): void {
  const reason = whyNotWritable(dir);
  if (reason) throw usageError(`--out: cannot write to ${dir}: ${reason}.`);
}
