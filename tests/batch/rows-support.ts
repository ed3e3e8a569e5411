import { readFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import { expect } from "vitest";
import { batchProject } from "./support.js";

const WORKFLOWS = `
agents:
  - { id: painter, model: acme/painter, estimated_cost: 0.04 }
  - { id: preset, model: acme/painter, estimated_cost: 0.04, defaults: { aspect_ratio: "4:3" } }
  - { id: writer, model: acme/writer, estimated_cost: 0.01 }
workflows:
  - { name: bound, steps: [{ agent: painter }] }
  - { name: write, steps: [{ agent: writer }] }
  - name: mapped
    steps: [{ agent: preset, input_map: { prompt: prompt, aspect_ratio: input.aspect_ratio } }]
  - name: templated
    steps: [{ agent: painter, with: { prompt: "\${{ prompt }}", aspect_ratio: "\${{ aspect_ratio }}" } }]
  - name: declared
    input_schema:
      type: object
      required: [prompt]
      properties: { prompt: { type: string }, seed: { type: integer }, style: { type: string, default: ink } }
    steps: [{ agent: painter, with: { prompt: "\${{ style }} \${{ prompt }}\${{ seed }}", seed: "\${{ seed }}" } }]
  - name: nested
    steps: [{ workflow: templated }]
  - name: approved
    steps:
      - { id: gate, approval: "Go on?" }
      - { agent: painter, with: { prompt: "\${{ prompt }}", aspect_ratio: "\${{ aspect_ratio }}" } }
`;

const RELATIONSHIP = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** A project with one rows file, on the built CLI. */
export async function rowsProject(name: string, content: string | Uint8Array, files = {}) {
  const made = await batchProject([], {
    files: { "replicate-agent.yaml": WORKFLOWS, [name]: content, ...files },
  });
  const command = (workflow: string, flags: string[]) => [
    ...["workflows", "batch", workflow, "--input", name, "--out", "out", "--concurrency", "1"],
    ...flags,
  ];
  async function pass(workflow: string, flags: string[]) {
    const before = made.standIn.predictions.length;
    const { code, stdout, stderr } = await made.run(command(workflow, flags));
    return {
      code,
      said: stdout + stderr,
      sent: made.standIn.predictions.slice(before).map(({ input }) => input),
    };
  }
  return {
    ...made,
    command,
    /** Runs a pass that succeeds, and gives what the models were sent and what the CLI said. */
    async buys(workflow = "bound", ...flags: string[]) {
      const result = await pass(workflow, flags);
      expect(result.code, result.said).toBe(0);
      return result;
    },
    /** Runs a pass that is refused with nothing bought, and gives what the CLI said. */
    async refuses(workflow = "bound", ...flags: string[]) {
      const { code, said, sent } = await pass(workflow, flags);
      expect({ code, sent }, said).toEqual({ code: 2, sent: [] });
      return said;
    },
  };
}

/** A file that `workbooks/write.py` had LibreOffice write. */
export const fromLibreOffice = (name: string) => readFileSync(new URL(`workbooks/${name}`, import.meta.url));

export const text = (value: string) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;

export const row = (...cells: string[]) =>
  `<row>${cells.map((cell) => (cell.startsWith("<") ? cell : text(cell))).join("")}</row>`;

/** A workbook from the XML of its rows, with a chart's tab first. Style 1 has the first of `formats`, and so on. */
export function workbookOf(rows: string[], { formats = [], before = "", after = "", settings = "" } = {}) {
  const related = (...parts: string[][]) =>
    `<Relationships>${parts.map(([kind, path]) => `<Relationship Id="${kind}" Type="${RELATIONSHIP}/${kind}" Target="${path}"/>`).join("")}</Relationships>`;
  const parts = {
    "_rels/.rels": related(["officeDocument", "xl/workbook.xml"]),
    "xl/workbook.xml": `<workbook xmlns:r="${RELATIONSHIP}">${settings}<sheets><sheet name="Chart" r:id="chartsheet"/><sheet name="Rows" r:id="worksheet"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": related(
      ["chartsheet", "chartsheets/sheet1.xml"],
      ["worksheet", "/xl/worksheets/sheet1.xml"],
      ["styles", "styles.xml"],
    ),
    "xl/chartsheets/sheet1.xml": "<chartsheet/>",
    "xl/styles.xml": `<styleSheet><numFmts>${formats.map((code, at) => `<numFmt numFmtId="${164 + at}" formatCode='${code}'/>`).join("")}</numFmts><cellXfs><xf/>${formats.map((_, at) => `<xf numFmtId="${164 + at}"/>`).join("")}</cellXfs></styleSheet>`,
    "xl/worksheets/sheet1.xml": `<worksheet>${before}<sheetData>${rows.join("")}</sheetData>${after}</worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}
