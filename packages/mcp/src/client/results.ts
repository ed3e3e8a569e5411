import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { CallToolResult } from "@modelcontextprotocol/client";
import type { FileValue } from "@replicate-agent/engine";
import { createFileValue, file, fileDetails, ReplicateAgentError } from "@replicate-agent/engine";

type Block = CallToolResult["content"][number];

/**
 * Turns the results of another server's tools into values. Pictures and sound in a result may have been paid for, so
 * they are saved as files.
 */
export class ResultReader {
  /** The temporary folder that holds the saved files until the run has copied them. */
  private dir: string | undefined;

  /**
   * Returns the result's text or structured content. If the result also has files, returns a list of that value
   * followed by the files.
   */
  valueOf({ content, structuredContent, isError }: CallToolResult): unknown {
    const text = content.flatMap(textOfBlock).join("\n");
    if (isError)
      throw new ReplicateAgentError(text || "The tool failed.", { code: "tool_error", retryable: true });
    const value = structuredContent ?? text;
    const files = content.flatMap((block) => this.filesOf(block));
    if (files.length === 0) return value;
    const parts = value === "" ? files : [value, ...files];
    return parts.length === 1 ? parts[0] : parts;
  }

  close(): void {
    if (this.dir !== undefined) rmSync(this.dir, { recursive: true, force: true });
    this.dir = undefined;
  }

  private filesOf(block: Block): FileValue[] {
    if (block.type === "image" || block.type === "audio") return [this.save(block.data, block.mimeType)];
    return block.type === "resource" && "blob" in block.resource
      ? [this.save(block.resource.blob, block.resource.mimeType)]
      : [];
  }

  private save(base64: string, mediaType: string | undefined): FileValue {
    this.dir ??= mkdtempSync(join(tmpdir(), "replicate-agent-"));
    const path = join(this.dir, randomUUID());
    writeFileSync(path, base64, "base64");
    const saved = file(path);
    return createFileValue({ ...saved, mediaType: mediaType ?? saved.mediaType }, fileDetails(saved));
  }
}

function textOfBlock(block: Block): string[] {
  if (block.type === "text") return [block.text];
  if (block.type === "resource_link") return [block.uri];
  return block.type === "resource" && "text" in block.resource ? [block.resource.text] : [];
}
