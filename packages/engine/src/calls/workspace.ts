import { rm } from "node:fs/promises";
import type { Sandbox, ToolContext } from "@replicate-agent/core";
import { filesIn } from "@replicate-agent/core";
import type { RunContext } from "../execution/position.js";
import { toData } from "../values/data.js";
import type { Grant } from "../values/sandbox.js";
import { createSandbox } from "../values/sandbox.js";

/** What one call of a tool or a handler may reach, and its scratch folder, which is made only if it is asked for. */
export class Workspace {
  private dir: string | undefined;

  /**
   * @param grants Asked for only if the call reaches for something.
   * @param input The call may read the files in it, since they are copies that no access rule can name.
   */
  constructor(
    private readonly run: RunContext,
    private readonly grants: () => readonly Grant[],
    private readonly input: unknown,
  ) {}

  /** The context that the call is given, with `more` of its own. */
  context<More extends object>(step: string, signal: AbortSignal, more: More): ToolContext & More {
    const reach = (): Sandbox =>
      createSandbox(
        this.grants().map((grant) => this.widen(grant)),
        this.run.cwd,
        signal,
      );
    const tempDir = (): string => {
      this.dir ??= this.run.files.makeTempDir();
      return this.dir;
    };
    const context: ToolContext = {
      signal,
      run: this.run.id,
      step,
      get tempDir() {
        return tempDir();
      },
      fetch: (url, init) => reach().fetch(url, init),
      readFile: ((path: string, as: "bytes") => reach().readFile(path, as)) as Sandbox["readFile"],
      writeFile: (path, content) => reach().writeFile(path, content),
    };
    return Object.assign(context, more);
  }

  /** What the call returned, as data whose files are in the store. It must be called as soon as the call has returned. */
  keep(result: unknown, label: string): Promise<unknown> {
    const value = toData(result, label);
    this.run.journal.secrets.addFromResult(value);
    return this.run.files.keep(value);
  }

  async close(): Promise<void> {
    // A folder that cannot be removed now goes at the end of the run.
    if (this.dir !== undefined) await rm(this.dir, { recursive: true, force: true }).catch(() => {});
  }

  private widen(grant: Grant): Grant {
    const own = this.dir === undefined ? [] : [this.dir];
    const given = filesIn(this.input).map(({ path }) => path);
    const { read = [], write = [] } = grant.access;
    return {
      ...grant,
      access: { ...grant.access, read: [...read, ...own, ...given], write: [...write, ...own] },
    };
  }
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}
