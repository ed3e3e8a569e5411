import { posix } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { megabytes } from "@replicate-agent/core/internal";
import { unzipSync } from "fflate";
import { SaxesParser } from "saxes";

const MAX_UNPACKED_BYTES = 100_000_000;

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Elements are named without their namespace prefixes, which differ between the programs that write workbooks. */
export interface XmlVisitor {
  open?(name: string, attributes: Attributes): void;
  /** `text` is the content of an element that has no children. */
  close?(name: string, text: string): void;
}

export interface Relationship {
  /** The last segment of the relationship's type, such as `worksheet`. */
  readonly kind: string;
  /** The path of a part, or the address of something outside the archive. */
  readonly target: string;
}

/** The XML parts of an XLSX file. */
export class Archive {
  private readonly parts: ReadonlyMap<string, Uint8Array>;

  constructor(bytes: Uint8Array) {
    let unpacked = 0;
    const parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (!/\.(xml|rels)$/i.test(name)) return false;
        unpacked += originalSize;
        if (unpacked <= MAX_UNPACKED_BYTES) return true;
        throw new Error(`unpacked, it is over the limit of ${megabytes(MAX_UNPACKED_BYTES)}`);
      },
    });
    this.parts = new Map(Object.entries(parts).map(([path, part]) => [keyOf(path), part]));
  }

  visit(path: string, { open, close }: XmlVisitor): void {
    const part = this.parts.get(keyOf(path));
    if (!part) throw new Error(`it has no ${path}`);
    const parser = new SaxesParser();
    let text = "";
    const addText = (more: string): void => {
      text += more;
    };
    parser.on("text", addText);
    parser.on("cdata", addText);
    parser.on("opentag", ({ name, attributes }) => {
      text = "";
      open?.(withoutPrefix(name), attributes);
    });
    parser.on("closetag", ({ name }) => close?.(withoutPrefix(name), text));
    parser.write(legacyHookDecode(part)).close();
  }

  /** Returns the relationships of a part by their ids. The path "" stands for the archive itself. */
  relationshipsOf(path: string): Map<string, Relationship> {
    const dir = posix.dirname(path);
    const list = posix.join(dir, "_rels", `${posix.basename(path)}.rels`);
    const found = new Map<string, Relationship>();
    if (!this.parts.has(keyOf(list))) return found;
    this.visit(list, {
      open(_, { Id, Type = "", Target = "", TargetMode }) {
        const target = TargetMode === "External" ? Target : posix.resolve("/", dir, Target).slice(1);
        if (Id) found.set(Id, { kind: posix.basename(Type), target });
      },
    });
    return found;
  }
}

export function targetOf(relationships: ReadonlyMap<string, Relationship>, kind: string): string | undefined {
  return [...relationships.values()].find((relationship) => relationship.kind === kind)?.target;
}

/** Returns the value of the `r:id` attribute, whichever namespace prefix it has. */
export function relationshipId(attributes: Attributes): string {
  return Object.entries(attributes).find(([name]) => name.endsWith(":id"))?.[1] ?? "";
}

export function isTrue(flag: string | undefined): boolean {
  return flag === "1" || flag === "true";
}

function withoutPrefix(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

function keyOf(path: string): string {
  return path.replaceAll("\\", "/").toLowerCase();
}
