import type { ReactNode } from "react";

export const STATUS_WORDS = {
  succeeded: "Done",
  running: "Running",
  paused: "Waiting",
  failed: "Failed",
  interrupted: "Interrupted",
  canceled: "Canceled",
  pending: "Not started",
  skipped: "Skipped",
  unfinished: "Unfinished",
} as const;

export type Status = keyof typeof STATUS_WORDS;

export function StatusBadge({ status }: { status: Status }): ReactNode {
  return <span className={`status ${status}`}>{STATUS_WORDS[status]}</span>;
}

export function Tags({ labels = {} }: { labels: Readonly<Record<string, string>> | undefined }): ReactNode {
  return Object.entries(labels).map(([name, value]) => (
    <span key={name} className="tag">
      {name}: {value}
    </span>
  ));
}

export function OfflineTag(): ReactNode {
  return <span className="tag">Offline: placeholders, at no cost</span>;
}

export function TruncatedTag(): ReactNode {
  return <span className="tag paused">Cut off at its token limit</span>;
}
