import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { describe, expect, test } from "vitest";

const ANY = "any";

/** What each package may import, besides what those may. */
const MAY_IMPORT: Record<string, string[] | typeof ANY> = {
  "@replicate-agent/core": [],
  "@replicate-agent/dsl": [],
  "@replicate-agent/tables": ["@replicate-agent/core"],
  "@replicate-agent/engine": ["@replicate-agent/core", "@replicate-agent/dsl", "@replicate-agent/tables"],
  "@replicate-agent/media": ["@replicate-agent/core"],
  "@replicate-agent/providers": ["@replicate-agent/core"],
  "@replicate-agent/store-sqlite": ["@replicate-agent/engine"],
  "@replicate-agent/mcp": ["@replicate-agent/engine"],
  "@replicate-agent/server": ["@replicate-agent/engine"],
  "@replicate-agent/studio": ["@replicate-agent/server"],
  "@replicate-agent/cli": ["@replicate-agent/engine"],
  "@replicate-agent/temporal": ["@replicate-agent/engine"],
  "@replicate-agent/testing": ["@replicate-agent/engine"],
  "replicate-agent": ANY,
  "replicate-agent-worker": ANY,
};

/** The engine's folders. Each may import only those before it, types included. */
const ENGINE_LAYERS = ["values", "workflow", "journal", "compiler", "calls", "execution", "runtime"];

/** The files that Temporal's workflows run in their sandbox. */
const SANDBOXED = ["src/execution/scheduler.ts", "src/values/budget-rule.ts", "src/calls/start-window.ts"];

type Ranges = Record<string, string>;

interface Package {
  name: string;
  dependencies?: Ranges;
  peerDependencies?: Ranges;
  optionalDependencies?: Ranges;
  devDependencies?: Ranges;
  /** Source text by path, from the package's folder. */
  files: Record<string, string>;
}

interface Import {
  file: string;
  specifier: string;
  /** The path from the package's folder, if the specifier is relative. */
  target: string | undefined;
  typeOnly: boolean;
}

/** Each rule gives a line for every breach of it. */
const RULES = {
  "is in the table": ({ name }) => (name in MAY_IMPORT ? [] : [name]),

  "points only downwards": (pkg) => {
    const declared = Object.keys({ ...shipped(pkg), ...pkg.devDependencies });
    // Tests may use the stand-in and the conformance suites, though these sit above the package.
    const needed = declared.filter((name) => name !== "@replicate-agent/testing" || name in shipped(pkg));
    return [...needed, ...importsOf(pkg).map(packageOf)].filter(
      (name) => isOurs(name) && !mayImport(pkg.name, name),
    );
  },

  "reaches into no other package": (pkg) =>
    importsOf(pkg)
      .filter(({ target, specifier }) =>
        target ? target.startsWith("../") : /^[^.].*\/src(\/|$)/.test(specifier),
      )
      .map(show),

  "declares what it imports": (pkg) => {
    // An app and the pages are bundled, so their development dependencies are shipped inside them.
    const isBundled = MAY_IMPORT[pkg.name] === ANY || pkg.name === "@replicate-agent/studio";
    const declared = { ...shipped(pkg), ...(isBundled && pkg.devDependencies) };
    return importsOf(pkg)
      .filter((found) => !found.target && !isBuiltin(found.specifier) && !(packageOf(found) in declared))
      .map(show);
  },

  "has no import cycle at run time": (pkg) => {
    const imports = importsOf(pkg).filter(({ typeOnly }) => !typeOnly);
    const seen = new Set<string>();
    const cyclesFrom = (file: string, trail: string[]): string[] => {
      if (trail.includes(file)) return [[...trail.slice(trail.indexOf(file)), file].join(" -> ")];
      if (seen.has(file)) return [];
      seen.add(file);
      return imports.flatMap((found) =>
        found.file === file && found.target ? cyclesFrom(found.target, [...trail, file]) : [],
      );
    };
    return Object.keys(pkg.files).flatMap((file) => cyclesFrom(file, []));
  },

  "gives the pages only the API's types": (pkg) => {
    const isCode = ({ specifier, typeOnly }: Import) =>
      isOurs(specifier) && !(typeOnly && specifier === "@replicate-agent/server");
    return pkg.name === "@replicate-agent/studio" ? importsOf(pkg).filter(isCode).map(show) : [];
  },

  "keeps dsl free of dependencies and Node": (pkg) => {
    if (pkg.name !== "@replicate-agent/dsl") return [];
    const outside = importsOf(pkg).filter(({ target }) => !target);
    return [...Object.keys(shipped(pkg)), ...outside.map(show), ...hostGlobals(pkg.files)];
  },

  "keeps the engine's folders in layers": (pkg) => {
    if (pkg.name !== "@replicate-agent/engine") return [];
    const isEntryPoint = (path: string) => path.split("/").length === 2;
    const layerOf = (path: string) => ENGINE_LAYERS.indexOf(path.split("/")[1] ?? "");
    const strays = Object.keys(pkg.files).filter((file) => !isEntryPoint(file) && layerOf(file) === -1);
    const upward = importsOf(pkg).filter(
      ({ file, target }) =>
        target && !isEntryPoint(file) && (isEntryPoint(target) || layerOf(target) > layerOf(file)),
    );
    return [...strays, ...upward.map(show)];
  },

  "keeps the scheduler and its rules free of imports and Node": (pkg) => {
    if (pkg.name !== "@replicate-agent/engine") return [];
    const missing = SANDBOXED.filter((file) => !(file in pkg.files)).map((file) => `${file} is missing`);
    const files = Object.fromEntries(Object.entries(pkg.files).filter(([file]) => SANDBOXED.includes(file)));
    const isShapeOfGraph = ({ target, typeOnly }: Import) =>
      typeOnly && target === "src/workflow/topology.ts";
    const imports = importsOf({ ...pkg, files }).filter((found) => !isShapeOfGraph(found));
    return [...missing, ...imports.map(show), ...hostGlobals(files)];
  },
} satisfies Record<string, (pkg: Package) => string[]>;

const isOurs = (name: string) => /^@?replicate-agent/.test(name);
const show = ({ file, specifier }: Import) => `${file}: ${specifier}`;
const packageOf = ({ specifier }: Import) =>
  specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
const shipped = (pkg: Package) => ({
  ...pkg.dependencies,
  ...pkg.peerDependencies,
  ...pkg.optionalDependencies,
});

function mayImport(from: string, to: string): boolean {
  const allowed = MAY_IMPORT[from] ?? [];
  return allowed === ANY || allowed.some((name) => name === to || mayImport(name, to));
}

function importsOf({ files }: Package): Import[] {
  const imports: Import[] = [];
  for (const [file, text] of Object.entries(files)) {
    const visit = (node: ts.Node): void => {
      const [literal, typeOnly = false] = importAt(node);
      if (literal && ts.isStringLiteralLike(literal)) {
        const specifier = literal.text;
        const path = posix.join(file, "..", specifier).replace(/\.js$/, ".ts");
        imports.push({ file, specifier, target: specifier.startsWith(".") ? path : undefined, typeOnly });
      }
      node.forEachChild(visit);
    };
    // The parser, since `ts.preProcessFile` misses `export * as` and cannot tell which imports are only of types.
    visit(ts.createSourceFile(file, text, ts.ScriptTarget.Latest));
  }
  return imports;
}

function importAt(node: ts.Node): [specifier?: ts.Node, typeOnly?: boolean] {
  if (ts.isImportDeclaration(node)) return [node.moduleSpecifier, node.importClause?.isTypeOnly];
  if (ts.isExportDeclaration(node)) return [node.moduleSpecifier, node.isTypeOnly];
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) return [node.argument.literal, true];
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
    return [node.arguments[0]];
  return [];
}

/** The codes of "Cannot find name", with its various hints. */
const UNKNOWN_NAME = [2304, 2503, 2552, 2580, 2584, 2591];

/** The compiler's complaints about names that the language alone does not define, such as `process` or `Buffer`. */
function hostGlobals(files: Package["files"]): string[] {
  const options = { lib: ["lib.es2023.d.ts"], types: [], target: ts.ScriptTarget.ES2023 };
  const host = ts.createCompilerHost(options);
  host.readFile = (file) => files[file] ?? ts.sys.readFile(file);
  const program = ts.createProgram(Object.keys(files), options, host);
  return Object.keys(files).flatMap((file) =>
    program
      .getSemanticDiagnostics(program.getSourceFile(file))
      .filter(({ code }) => UNKNOWN_NAME.includes(code))
      .map(({ start = 0, length = 0 }) => `${file}: ${files[file]?.slice(start, start + length)}`),
  );
}

function readPackages(): Package[] {
  const root = fileURLToPath(new URL("..", import.meta.url));
  return ["packages", "apps"]
    .flatMap((parent) => readdirSync(join(root, parent)).map((name) => join(root, parent, name)))
    .filter((dir) => existsSync(join(dir, "package.json")))
    .map((dir) => {
      const read = (file: string) => readFileSync(join(dir, file), "utf8");
      const sources = readdirSync(join(dir, "src"), { recursive: true, encoding: "utf8" })
        .filter((file) => /\.[cm]?[jt]sx?$/.test(file))
        .map((file) => `src/${file.replaceAll("\\", "/")}`);
      return {
        ...JSON.parse(read("package.json")),
        files: Object.fromEntries(sources.map((file) => [file, read(file)])),
      };
    });
}

describe("every package", () => {
  const packages = readPackages();

  test.each(Object.entries(RULES))("%s", (_, rule) => {
    expect(packages.flatMap((pkg) => rule(pkg).map((breach) => `${pkg.name}: ${breach}`))).toEqual([]);
  });
});

describe("the rules catch", () => {
  const ENGINE = "@replicate-agent/engine";
  const fixture = (
    name: string,
    source: string | Package["files"],
    manifest: Partial<Package> = {},
  ): Package => ({
    name: `@replicate-agent/${name}`,
    files: typeof source === "string" ? { "src/a.ts": source } : source,
    ...manifest,
  });

  test("a package that the table does not list", () => {
    expect(RULES["is in the table"](fixture("new", ""))).toEqual(["@replicate-agent/new"]);
  });

  test.each([
    `import { a } from "${ENGINE}";`,
    `import "${ENGINE}";`,
    `import type { A } from "${ENGINE}";`,
    `export * from "${ENGINE}";`,
    `export * as engine from "${ENGINE}";`,
    `export type { A } from "${ENGINE}";`,
    `const load = () => import("${ENGINE}/part");`,
    `type A = import("${ENGINE}").A;`,
  ])("the upward %s", (source) => {
    expect(RULES["points only downwards"](fixture("providers", source))).toEqual([ENGINE]);
  });

  test.each(["dependencies", "peerDependencies", "optionalDependencies", "devDependencies"])(
    "an upward entry in %s",
    (field) => {
      expect(RULES["points only downwards"](fixture("core", "", { [field]: { [ENGINE]: "*" } }))).toEqual([
        ENGINE,
      ]);
    },
  );

  test.each(["../../core/src/index.js", "@replicate-agent/core/src/index.js"])("an import of %s", (path) => {
    expect(RULES["reaches into no other package"](fixture("engine", `import "${path}";`))).toEqual([
      `src/a.ts: ${path}`,
    ]);
  });

  test("a library's import that is undeclared, or declared only for development", () => {
    const pkg = fixture("core", 'import "yaml"; import "zod"; import "mime/lite"; import "node:fs";', {
      dependencies: { mime: "*" },
      devDependencies: { zod: "*" },
    });
    expect(RULES["declares what it imports"](pkg)).toEqual(["src/a.ts: yaml", "src/a.ts: zod"]);
  });

  test("a cycle, unless only types close it", () => {
    const closedBy = (source: string) =>
      RULES["has no import cycle at run time"](
        fixture("core", { "src/a.ts": 'import "./b.js";', "src/b.ts": source }),
      );
    expect(closedBy('import { a } from "./a.js";')).toEqual(["src/a.ts -> src/b.ts -> src/a.ts"]);
    expect(closedBy('import type { A } from "./a.js";')).toEqual([]);
  });

  test("pages that import code of ours", () => {
    const source =
      'import type { A } from "@replicate-agent/server"; import { b } from "@replicate-agent/server";';
    expect(RULES["gives the pages only the API's types"](fixture("studio", source))).toEqual([
      "src/a.ts: @replicate-agent/server",
    ]);
  });

  test("a dependency, a Node module or a Node global in dsl", () => {
    const pkg = fixture("dsl", 'import "node:fs"; process.exit(); setTimeout(Math.abs);', {
      dependencies: { zod: "*" },
    });
    expect(RULES["keeps dsl free of dependencies and Node"](pkg)).toEqual([
      "zod",
      "src/a.ts: node:fs",
      "src/a.ts: process",
      "src/a.ts: setTimeout",
    ]);
  });

  test("an engine file that imports a later layer, even a type of it, or that is in no layer", () => {
    const pkg = fixture("engine", {
      "src/index.ts": 'import "./runtime/a.js";',
      "src/runtime/a.ts": 'import "../values/a.js"; import "./batch/a.js"; import "../index.js";',
      "src/journal/a.ts": 'import type { A } from "../compiler/a.js";',
      "src/helpers/a.ts": "",
    });
    expect(RULES["keeps the engine's folders in layers"](pkg)).toEqual([
      "src/helpers/a.ts",
      "src/runtime/a.ts: ../index.js",
      "src/journal/a.ts: ../compiler/a.js",
    ]);
  });

  test("a scheduler that imports anything, or has moved", () => {
    const rule = RULES["keeps the scheduler and its rules free of imports and Node"];
    const source = 'import type { A } from "../a.js"; import "p-queue"; queueMicrotask(Math.abs);';
    expect(
      rule(fixture("engine", { "src/execution/scheduler.ts": source, "src/values/budget-rule.ts": "" })),
    ).toEqual([
      "src/calls/start-window.ts is missing",
      "src/execution/scheduler.ts: ../a.js",
      "src/execution/scheduler.ts: p-queue",
      "src/execution/scheduler.ts: queueMicrotask",
    ]);
  });
});
