import { type ChatReply, compact, type ToolRequest } from "@replicate-agent/core";
import type { ByProvider, FileData, StreamPart } from "../spec.js";

export interface GeneratedFile {
  readonly mediaType: string;
  readonly data: FileData;
}

/** A part of the assistant's message, in the form in which it goes back to the model. */
interface Block {
  readonly type: string;
  readonly kind?: string;
  text?: string;
  providerOptions?: ByProvider | undefined;
}

/** Assembles a reply from the parts of its stream. */
export class Reply {
  text: string = "";
  readonly files: GeneratedFile[] = [];
  private readonly blocks: Block[] = [];
  private readonly open = new Map<string, Block>();
  private readonly calls: ToolRequest[] = [];

  add(part: StreamPart): void {
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
        this.addToBlock("text", part);
        break;
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        this.addToBlock("reasoning", part);
        break;
      case "custom":
        this.blocks.push({ type: "custom", kind: part.kind, providerOptions: part.providerMetadata });
        break;
      case "file":
        this.files.push(part);
        break;
      case "tool-call":
        // A tool that the service ran itself needs no answer from us.
        if (part.providerExecuted) break;
        this.blocks.push({ type: "tool-call" });
        this.calls.push({
          id: part.toolCallId,
          name: part.toolName,
          arguments: part.input.trim() === "" ? "{}" : part.input,
          providerData: part.providerMetadata,
        });
    }
  }

  /** A call with no id of its own gets one that no other turn has. */
  toChatReply(turn: number): ChatReply {
    const calls = this.calls.map((call, n) => {
      const hasOwnId = call.id !== "" && this.calls.findIndex(({ id }) => id === call.id) === n;
      return hasOwnId ? call : { ...call, id: `call_${turn}_${n}` };
    });
    // Services refuse an empty text, but one that carries a signature must go back.
    const parts = this.blocks.filter(
      ({ type, text, providerOptions }) => type !== "text" || text || providerOptions,
    );
    // The SDK's metadata holds `undefined`, which a journal cannot.
    return JSON.parse(
      JSON.stringify({ text: this.text, calls, providerData: calls.length > 0 ? { parts } : undefined }),
    );
  }

  private addToBlock(type: "text" | "reasoning", part: Extract<StreamPart, { id: string }>): void {
    const key = `${type} ${part.id}`;
    let block = part.type.endsWith("-start") ? undefined : this.open.get(key);
    if (!block) {
      block = { type, text: "" };
      this.blocks.push(block);
      this.open.set(key, block);
    }
    const delta = "delta" in part ? part.delta : "";
    block.text += delta;
    if (type === "text") this.text += delta;
    // A signature can come with any part of its block.
    for (const [provider, fields] of Object.entries(part.providerMetadata ?? {})) {
      const { providerOptions = {} } = block;
      block.providerOptions = {
        ...providerOptions,
        [provider]: { ...providerOptions[provider], ...compact(fields) },
      };
    }
  }
}
