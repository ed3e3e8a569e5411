export * from "@replicate-agent/core";
