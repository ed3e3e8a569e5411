import { randomUUID } from "node:crypto";
import { agent, file, registerTransform, tool } from "@replicate-agent/engine";

// Each of these tools gives another result whenever it runs, so running one again changes what is bought after it.
tool({ name: "demo.ticket" }, () => randomUUID());

tool({ name: "demo.stencil", access: { write: ["made"] } }, async ({ path }: { path: string }, context) => {
  await context.writeFile(path, `<svg xmlns="http://www.w3.org/2000/svg" id="s${randomUUID()}"/>`);
  return file(path);
});

agent({
  name: "researcher",
  tools: ["demo.ticket"],
  async handler({ topic }: { topic: string }, context) {
    const ask = (prompt: string) => context.callAgent("writer", { prompt });
    const ticket = await context.callTool("demo.ticket", {});
    const views = await Promise.all([ask(topic), ask(topic), ask(`ticket ${ticket}`)]);
    const digest = await ask(`slow ${views[0]}`);
    return { views, verdict: await ask(`judge ${digest}`) };
  },
});

registerTransform("as_prompt", ({ verdict }: { verdict: string }) => ({ prompt: verdict }));
