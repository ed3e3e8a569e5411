import { type ReactNode, useId, useState } from "react";
import { count } from "./format.js";

interface HeaderProps {
  readonly title: ReactNode;
  /** A link to what the screen is a part of. */
  readonly above?: ReactNode;
  readonly facts?: ReactNode;
  /** The screen's actions. */
  readonly children?: ReactNode;
}

export function ScreenHeader({ title, above, facts, children }: HeaderProps): ReactNode {
  return (
    <header className="screen-header">
      <div>
        {above && <p className="above">{above}</p>}
        <h1>{title}</h1>
        {facts && <p className="facts">{facts}</p>}
      </div>
      <div className="actions">{children}</div>
    </header>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {children}
    </section>
  );
}

/** Shows the start of a list that may be very long, and more of it on request. */
export function Some<Item>({
  of: items,
  first,
  children,
}: {
  of: readonly Item[];
  first: number;
  children(shown: Item[]): ReactNode;
}): ReactNode {
  const [shown, setShown] = useState(first);
  return (
    <>
      {children(items.slice(0, shown))}
      {items.length > shown && (
        <button type="button" className="more" onClick={() => setShown(shown * 3)}>
          Show more of the other {count(items.length - shown)}
        </button>
      )}
    </>
  );
}

/** A box that may scroll, which the keyboard can then reach. */
export function Scroller({
  label,
  className = "",
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: A box that scrolls must take the focus.
    <section className={`scroller ${className}`} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
