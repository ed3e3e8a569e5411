import { compact, isRecord, type Json, type ProviderData } from "@replicate-agent/core";

type Detail = Record<string, Json>;

/** The fields of a message that a server wants back with the tools' results. Without them the server answers 400. */
export interface MessageFields {
  /** DeepSeek and Kimi. */
  readonly reasoning_content?: unknown;
  /** OpenRouter. */
  readonly reasoning_details?: unknown;
  /** Gemini. */
  readonly extra_content?: Json;
}

/** Assembles the `MessageFields` from a stream's deltas. */
export class MessageData {
  private reasoning: string | undefined;
  private extra: Json | undefined;
  private readonly details: Detail[] = [];

  add({ reasoning_content, reasoning_details, extra_content }: MessageFields): void {
    if (typeof reasoning_content === "string") this.reasoning = (this.reasoning ?? "") + reasoning_content;
    this.extra = extra_content ?? this.extra;
    for (const detail of [reasoning_details].flat()) if (isRecord(detail)) this.addDetail(detail as Detail);
  }

  /** Gives `undefined` if the server sent none of them. */
  joined(): ProviderData | undefined {
    const fields = compact({
      reasoning_content: this.reasoning,
      reasoning_details: this.details.length > 0 ? this.details : undefined,
      extra_content: this.extra,
    });
    return Object.keys(fields).length > 0 ? (fields as ProviderData) : undefined;
  }

  /** A text or a summary arrives in pieces, the last with its signature. Encrypted data arrives whole. */
  private addDetail(detail: Detail): void {
    const last = this.details.at(-1);
    const field = detail.type === "reasoning.summary" ? "summary" : "text";
    if (!last || last.type !== detail.type || last.index !== detail.index || "data" in detail) {
      this.details.push({ ...detail });
      return;
    }
    const set = Object.entries(detail).filter(([, value]) => value !== null && value !== "");
    Object.assign(last, Object.fromEntries(set), { [field]: `${last[field] ?? ""}${detail[field] ?? ""}` });
  }
}
