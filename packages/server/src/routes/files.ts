import { z } from "@hono/zod-openapi";
import { filesIn } from "@replicate-agent/engine";
import type { Link } from "../access/review-links.js";
import { CACHE_FOR_GOOD, fileResponse } from "../files/download.js";
import { Thumbnails } from "../files/thumbnails.js";
import { receiveFile } from "../files/upload.js";
import { LIMITS } from "../limits.js";
import { refusal } from "../problems.js";
import type { Router } from "../router.js";
import { outsideLink } from "../router.js";
import { ApiFile } from "../schemas/common.js";
import type { Service } from "../service.js";
import { scopeOf } from "./approvals.js";

const BYTES = { "application/octet-stream": { schema: z.string().openapi({ format: "binary" }) } };

export function fileRoutes(router: Router, service: Service): void {
  const { files, presenter, options } = service;
  const thumbnails = new Thumbnails();
  router.add(
    {
      method: "post",
      path: "/files",
      operationId: "uploadFile",
      summary: "Upload a file, for use in an input",
      description: "The body is the file itself. A `multipart/form-data` form with one file works too.",
      query: z.strictObject({
        name: z.string().optional().describe("The file's name. Only its extension is kept."),
      }),
      rawBody: { required: true, content: BYTES },
      reply: [201, "The file", ApiFile],
    },
    async ({ query: { name }, context }) =>
      presenter.fileOf(
        await receiveFile(files, context.req.raw, name, options.maxUploadBytes ?? LIMITS.uploadBytes),
      ),
  );

  router.add(
    {
      method: "get",
      path: "/files/{sha256}",
      operationId: "getFile",
      summary: "Download a file, or a range of it",
      forReviewers: true,
      params: z.object({
        sha256: z.string().regex(/^[\da-f]{64}$/, "It must be a SHA-256, in lower-case hexadecimal"),
      }),
      query: z.object({
        thumbnail: z
          .enum(["true"])
          .optional()
          .describe("Gives a small WebP copy of a picture. Any other file is given as it is."),
        run: z.string().optional().describe("For a review link: the run whose question shows the file."),
      }),
      otherReplies: {
        200: { description: "The file, with its own media type", content: BYTES },
        206: { description: "The range that was asked for", content: BYTES },
      },
    },
    async ({ params: { sha256 }, query: { run, thumbnail }, link, context }) => {
      if (link && !(await isShown(service, link, run, sha256))) throw outsideLink();
      const file = await files.find(sha256);
      if (!file) throw refusal("not_found", `This server has no whole copy of the file ${sha256}.`);
      const small = thumbnail && (await thumbnails.of(file));
      if (small)
        return new Response(small, {
          headers: { "content-type": "image/webp", "cache-control": CACHE_FOR_GOOD },
        });
      return fileResponse(file, context.req.raw);
    },
  );
}

/** Whether one of a link's open questions is about the file. A path that a model has merely written does not count. */
async function isShown(
  { questions }: Service,
  link: Link,
  run: string | undefined,
  sha256: string,
): Promise<boolean> {
  for await (const { choices, takes, choiceTakes, judged } of questions.all(scopeOf(link, run)))
    if (filesIn([choices, takes, choiceTakes, judged]).some((file) => file.sha256 === sha256)) return true;
  return false;
}
