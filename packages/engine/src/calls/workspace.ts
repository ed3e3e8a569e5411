import { rm } from "node:fs/promises";
import type { Sandbox, ToolContext } from "@replicate-agent/core";
import { filesIn } from "@replicate-agent/core";
import { toData } from "../values/data.js";
import type { Grant } from "../values/sandbox.js";
import { createSandbox } from "../values/sandbox.js";
import type { CallPosition } from "./scopes.js";

const PROGRESS_INTERVAL_MS = 500;

/** What one call of a tool or a handler may reach, and its scratch folder, which is made only if it is asked for. */
export class Workspace {
  private dir: string | undefined;
  private isClosed = false;
  private announced = { percent: -1, at: -Infinity };

  /** @param input The call may read the files in its input, since they are copies that no access rule can name. */
  constructor(
    private readonly position: Pick<CallPosition, "run" | "grants">,
    private readonly input: unknown,
  ) {}

  /**
   * Makes the context that the function is given, with the members of `more` added.
   *
   * @param onProgress It is called for every report of progress.
   */
  context<More extends object>(
    step: string,
    signal: AbortSignal,
    more: More,
    onProgress?: () => void,
  ): ToolContext & More {
    const { run, grants } = this.position;
    const sandbox = (): Sandbox =>
      createSandbox(
        grants.map((grant) => this.widen(grant)),
        run.cwd,
        signal,
      );
    const tempDir = (): string => {
      this.dir ??= run.files.makeTempDir();
      return this.dir;
    };

    const context: ToolContext = {
      signal,
      run: run.id,
      step,
      get tempDir() {
        return tempDir();
      },
      progress: (fraction) => {
        if (signal.aborted || this.isClosed) return;
        onProgress?.();
        if (fraction !== undefined && Number.isFinite(fraction)) this.announce(step, fraction);
      },
      fetch: (url, init) => sandbox().fetch(url, init),
      readFile: ((path: string, as: "bytes") => sandbox().readFile(path, as)) as Sandbox["readFile"],
      writeFile: (path, content) => sandbox().writeFile(path, content),
    };
    return Object.assign(context, more);
  }

  /**
   * Turns what the function returned into data whose files are in the store. A result that is not a promise is copied
   * at once, before another call can write to the same path.
   */
  async keep(result: unknown, label: string): Promise<unknown> {
    const { journal, files } = this.position.run;
    const value = toData(isThenable(result) ? await result : result, label);
    journal.secrets.addFromResult(value);
    return files.keep(value);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    // A folder that cannot be removed now is removed at the end of the run.
    if (this.dir !== undefined) await rm(this.dir, { recursive: true, force: true }).catch(() => {});
  }

  private announce(step: string, fraction: number): void {
    const percent = Math.floor(100 * Math.min(1, Math.max(0, fraction)));
    const at = performance.now();
    if (percent === this.announced.percent || at - this.announced.at < PROGRESS_INTERVAL_MS) return;
    this.announced = { percent, at };
    this.position.run.emit?.({ type: "step.progress", step, fraction: percent / 100 });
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

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}
