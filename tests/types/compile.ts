import { join } from "node:path";
import ts from "typescript";

const OPTIONS = {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.NodeNext,
  types: ["node"],
};

const libraries = new Map();

/** Makes a program of these modules, which import the shipped declarations. */
export function programOf(sources, options = {}) {
  const texts = new Map(
    sources.map((text, n) => [join(import.meta.dirname, `usage-${n}.ts`).replaceAll("\\", "/"), text]),
  );
  const host = ts.createCompilerHost(OPTIONS);
  const { getSourceFile } = host;
  host.getSourceFile = (name, version) => {
    if (texts.has(name)) return ts.createSourceFile(name, texts.get(name), version);
    if (!libraries.has(name)) libraries.set(name, getSourceFile(name, version));
    return libraries.get(name);
  };
  return ts.createProgram([...texts.keys()], { ...OPTIONS, ...options }, host);
}

/** Every error in these modules, with the text of the line on which it starts. */
export function errorsIn(sources, options = {}) {
  return ts.getPreEmitDiagnostics(programOf(sources, options)).map(({ file, start, messageText }) => ({
    line: file?.text.split("\n")[file.getLineAndCharacterOfPosition(start).line],
    message: ts.flattenDiagnosticMessageText(messageText, "\n"),
  }));
}

export const flaggedLines = (source) => [
  ...new Set(errorsIn([source]).map(({ line, message }) => line ?? message)),
];

export const wrongLines = (source) => source.split("\n").filter((line) => line.endsWith("// wrong"));
