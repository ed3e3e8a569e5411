import { type ReactNode, useState } from "react";
import { isEmpty, isFile, isRecord } from "../data/values.js";
import { count } from "./format.js";
import { Some } from "./layout.js";
import { Media } from "./media.js";

/** How much of a text is shown at first, and how many items of a list. */
const FIRST = { large: { characters: 4000, items: 48 }, small: { characters: 400, items: 8 } };
/** Data that is nested deeper than this is shown as JSON. */
const MAX_DEPTH = 4;

interface ValueProps {
  readonly value: unknown;
  /** What the value is, by which its pictures are described. */
  readonly name: string;
  readonly isSmall?: boolean;
  readonly depth?: number;
}

/** Shows any result or input: files as media, text only ever as text, and lists and objects by their parts. */
export function Value({ value, name, isSmall = false, depth = 0 }: ValueProps): ReactNode {
  const { characters, items } = FIRST[isSmall ? "small" : "large"];
  const part = (child: unknown, childName: string): ReactNode => (
    <Value value={child} name={childName} isSmall={isSmall} depth={depth + 1} />
  );

  if (isFile(value)) return <Media file={value} name={name} isSmall={isSmall} />;
  if (isEmpty(value))
    return <p className="quiet">{value === undefined || value === null ? "Nothing" : "Empty"}</p>;
  if (typeof value !== "object") return <Text text={`${value}`} first={characters} />;
  if (depth >= MAX_DEPTH) return <Text text={JSON.stringify(value, null, 2)} first={characters} />;
  if (Array.isArray(value) && value.length === 1) return part(value[0], name);

  const entries = Object.entries(value as object);
  if (isRecord(value)) {
    // Files come first, and lie side by side.
    const ordered = entries.toSorted(([, a], [, b]) => Number(isFile(b)) - Number(isFile(a)));
    return (
      <Some of={ordered} first={items * 2}>
        {(shown) => (
          <dl className="fields">
            {shown.map(([key, child]) => (
              <div key={key} className={isFile(child) ? "has-file" : undefined}>
                <dt>{key}</dt>
                <dd>{part(child, `${name}: ${key}`)}</dd>
              </div>
            ))}
          </dl>
        )}
      </Some>
    );
  }
  return (
    <Some of={entries} first={items}>
      {(shown) => (
        <ol className={shown.every(([, item]) => isFile(item)) ? "gallery" : "items"}>
          {shown.map(([index, item]) => (
            <li key={index}>{part(item, `${name} ${Number(index) + 1}`)}</li>
          ))}
        </ol>
      )}
    </Some>
  );
}

export function Text({ text, first }: { text: string; first: number }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const isCut = !isWhole && text.length > first * 1.25;
  return (
    <p className="text" dir="auto">
      {isCut ? `${text.slice(0, first)}… ` : text}
      {isCut && (
        <button type="button" className="link" onClick={() => setWhole(true)}>
          Show all {count(text.length)} characters
        </button>
      )}
    </p>
  );
}
