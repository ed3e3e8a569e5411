// Two reviewers read one draft at the same time, and an editor joins their notes.
//
//   replicate-agent workflows run review_board --workflows-file examples/review-board.ts --input '{"topic": "tea"}' --offline

import { AgentWorkflow, agent, registerWorkflow } from "@replicate-agent/engine";
import * as z from "zod";

const LLAMA = "meta/meta-llama-3.1-405b-instruct";

const drafter = agent(
  {
    name: "ad_writer",
    model: "meta/meta-llama-3-70b-instruct",
    inputSchema: z.object({ topic: z.string() }),
  },
  ({ topic }) => ({ prompt: `Write three sentences of advertising copy for ${topic}.` }),
);

registerWorkflow(
  new AgentWorkflow({ name: "review_board", description: "A draft, two reviews at once, and a final edit" })
    .addAgent("drafter", { agent: drafter })
    .addAgent("critic", {
      modelId: LLAMA,
      with: { prompt: "Name the two weakest things in this copy:\n${{ output }}" },
    })
    .addAgent("advocate", {
      modelId: LLAMA,
      with: { prompt: "Name the two best things in this copy:\n${{ output }}" },
    })
    .addAgent("editor", {
      modelId: LLAMA,
      with: {
        prompt:
          "Rewrite this copy, and reply with the copy alone:\n${{ steps.drafter.output }}\n\n" +
          "Fix:\n${{ output.critic }}\n\nKeep:\n${{ output.advocate }}",
      },
    })
    .addEdge({ from: "drafter", to: "critic" })
    .addEdge({ from: "drafter", to: "advocate" })
    .addEdge({ from: "critic", to: "editor" })
    .addEdge({ from: "advocate", to: "editor" }),
);
