import { Component, type ReactNode } from "react";

export function Loading({ what }: { what: string }): ReactNode {
  return (
    <p className="loading" role="status">
      Loading {what}…
    </p>
  );
}

export function Empty({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Notice({
  tone,
  children,
}: {
  tone: "failed" | "paused" | "quiet";
  children: ReactNode;
}): ReactNode {
  return (
    <div className={`notice ${tone}`} role={tone === "failed" ? "alert" : undefined}>
      {children}
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error | undefined }): ReactNode {
  return error && <Notice tone="failed">{error.message}</Notice>;
}

interface Fetched<Data> {
  readonly data: Data | undefined;
  readonly error: Error | null;
  refetch(): unknown;
}

/** Shows a query's data once it is there. Data that was fetched earlier stays, under the reason why it is not fresh. */
export function Loaded<Data>({
  query,
  what,
  children,
}: {
  query: Fetched<Data>;
  what: string;
  children(data: Data): ReactNode;
}): ReactNode {
  const { data, error, refetch } = query;
  return (
    <>
      {error && (
        <Notice tone="failed">
          <strong>Cannot show {what}.</strong> {error.message}{" "}
          <button type="button" className="link" onClick={() => refetch()}>
            Try again
          </button>
        </Notice>
      )}
      {data === undefined ? !error && <Loading what={what} /> : children(data)}
    </>
  );
}

/** Keeps a screen that cannot be drawn from taking the navigation with it. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? (
      <Notice tone="failed">This screen cannot be drawn: {error.message}</Notice>
    ) : (
      this.props.children
    );
  }
}
