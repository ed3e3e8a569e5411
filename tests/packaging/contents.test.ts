import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PUBLISHED, ROOT, run, tarball } from "./support.js";

const tool = (name: string, ...args: string[]) => run(ROOT, [join(ROOT, "node_modules/.bin", name), ...args]);

describe.each(PUBLISHED)("$name", ({ name, exports }) => {
  test("has its README and the licence", async () => {
    const files = (await run(ROOT, ["tar", "-tzf", tarball(name)])).split("\n");
    expect(files).toContain("package/LICENSE");
    expect(files).toContain("package/README.md");
  });

  test("passes publint", () => tool("publint", "run", tarball(name), "--strict"));

  test("passes attw", async () => {
    const report = await tool("attw", tarball(name), "--profile", "esm-only", "--no-definitely-typed");
    // attw is content with a package that has no types at all, which only a bare command may be.
    expect(report.includes("does not contain types")).toBe(exports === undefined);
  });
});
