import writeXlsx from "write-excel-file/node";
import { picture } from "./models.js";

const YAML = `agents:
  - { id: writer, model: acme/writer, estimated_cost: 0.01 }
  - { id: analyst, model: acme/analyst, estimated_cost: 0.02 }
  - { id: painter, model: acme/painter, estimated_cost: 0.04 }
  - { id: editor, model: acme/editor, estimated_cost: 0.08 }
workflows:
  - name: poster
    steps:
      - { id: copy, agent: writer, with: { prompt: "\${{ topic }}" } }
      - { id: picture, agent: painter, with: { prompt: "\${{ style }} \${{ output }}" } }
      - { id: finish, agent: editor, with: { prompt: frame, image: "\${{ output }}" } }
  - name: gallery
    steps:
      - id: drafts
        foreach: styles
        steps: [{ id: draft, agent: painter, with: { prompt: "\${{ item }}" } }]
      - { id: choice, approval: "Which one?", choose: output }
      - { id: finish, agent: editor, with: { prompt: frame, image: "\${{ output }}" } }
  - name: report
    steps:
      - { id: research, agent: researcher }
      - { id: summary, agent: writer, transform: as_prompt }
  - name: polish
    steps:
      - { id: first, agent: writer, with: { prompt: "\${{ topic }}" } }
      - id: rounds
        loop:
          max_iterations: 5
          until: iteration == 3
          steps:
            - { id: round, agent: writer, with: { prompt: "\${{ notes[iteration] }} \${{ output }}" } }
  - name: retouch
    steps:
      - { id: restyled, agent: painter, with: { prompt: restyle, image: "\${{ photo }}" } }
      - { id: stencil, tool: demo.stencil, with: { path: made/stencil.svg } }
      - { id: masked, agent: painter, with: { prompt: mask, image: "\${{ output }}" } }
      - id: finish
        agent: editor
        with: { prompt: "\${{ style }}", image: "\${{ photo }}", mask: "\${{ steps.stencil.output }}" }
  - name: restyle
    steps:
      - { id: copy, agent: writer, with: { prompt: "\${{ topic }}" } }
      - { id: again, agent: writer, with: { prompt: "\${{ topic }}" } }
      - { id: picture, agent: painter, with: { prompt: "\${{ output }}", image: "\${{ photo }}" } }
  - name: private
    steps:
      - { id: first, agent: analyst, with: { prompt: "\${{ topic }}", api_key: "\${{ api_key }}" } }
      - { id: second, agent: analyst, with: { prompt: "\${{ style }} \${{ output }}", api_key: "\${{ api_key }}" } }
  - name: coin
    steps:
      - { id: price, agent: analyst, with: { prompt: price, token: "\${{ token }}" } }
      - { id: news, agent: writer, with: { prompt: "\${{ token }} at \${{ output }}" } }
      - { id: outlook, agent: analyst, with: { prompt: "\${{ style }} \${{ output }}", token: "\${{ token }}" } }
`;

const MODULE = `import { randomUUID } from "node:crypto";
import { agent, file, registerTransform, tool } from "@replicate-agent/engine";

// Each of these tools gives another result whenever it runs, so running one again changes what is bought after it.
tool({ name: "demo.ticket" }, () => randomUUID());

tool({ name: "demo.stencil", access: { write: ["made"] } }, async ({ path }: { path: string }, context) => {
  await context.writeFile(path, \`<svg xmlns="http://www.w3.org/2000/svg" id="s\${randomUUID()}"/>\`);
  return file(path);
});

agent({
  name: "researcher",
  tools: ["demo.ticket"],
  async handler({ topic }: { topic: string }, context) {
    const ask = (prompt: string) => context.callAgent("writer", { prompt });
    const ticket = await context.callTool("demo.ticket", {});
    const views = await Promise.all([ask(topic), ask(topic), ask(\`ticket \${ticket}\`)]);
    const digest = await ask(\`slow \${views[0]}\`);
    return { views, verdict: await ask(\`judge \${digest}\`) };
  },
});

registerTransform("as_prompt", ({ verdict }: { verdict: string }) => ({ prompt: verdict }));
`;

/** What a user has in the folder before any run. A prompt that starts with `broken` fails, and one with `slow` never ends. */
export async function projectFiles() {
  const sheet = [
    ["sku", "topic", "style"],
    ["x1", "jam", "ink"],
    [2, "figs", "broken"],
  ];
  return {
    "replicate-agent.yaml": YAML,
    "replicate-agent.config.ts": MODULE,
    "photo.png": picture("photo"),
    "rows/plain.csv": "sku,topic,style\n001,mugs,ink\n002,pots,broken\n",
    "rows/windows-1252.csv": Buffer.from("Topic;Style\r\ncaf\xe9 \x80;ink\r\ncr\xe8me;broken\r\n", "latin1"),
    "rows/workbook.xlsx": await writeXlsx(sheet.map((row) => row.map((value) => ({ value })))).toBuffer(),
    "rows/coins.csv": "sku,token,style\nc1,ETH,calm\nc2,BTC,calm\nc3,ETH,broken\n",
  };
}
