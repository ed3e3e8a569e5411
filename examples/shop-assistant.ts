// An agent that looks up stock with one tool, and may order more with another once a person has confirmed it.
//
//   replicate-agent workflows run shop.restock --workflows-file examples/shop-assistant.ts --input '{"prompt": "Order ten of anything that is out of stock."}' --offline

import { agent, pipeline, tool } from "@replicate-agent/engine";
import * as z from "zod";

tool({ name: "shop.stock", description: "Gives the number in stock of each product." }, () => ({
  teapot: 4,
  kettle: 0,
}));

tool(
  {
    name: "shop.order",
    description: "Orders more of a product.",
    inputSchema: z.object({ product: z.enum(["teapot", "kettle"]), count: z.int().min(1).max(100) }),
    confirmationRequired: true,
    access: { write: ["out"] },
  },
  async ({ product, count }, { writeFile }) => {
    await writeFile(`out/order-${product}.txt`, `${count}\n`);
    return `Ordered ${count}.`;
  },
);

agent({
  name: "shop.assistant",
  model: "meta/meta-llama-3.1-405b-instruct",
  systemPrompt: "You keep a small shop stocked. Check before you order, and say what you did.",
  tools: ["shop.stock", "shop.order"],
  maxIterations: 5,
});

pipeline({ name: "shop.restock", description: "Restocks the shop", steps: [{ agent: "shop.assistant" }] });
