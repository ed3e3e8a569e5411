import { z } from "@hono/zod-openapi";
import type { Link } from "../access/review-links.js";
import { offsetIn } from "../paging.js";
import { refusal } from "../problems.js";
import type { Router } from "../router.js";
import { IdParams, Next, PAGE } from "../schemas/common.js";
import { ReviewLink } from "../schemas/links.js";
import type { Service } from "../service.js";
import { requireBatch, requireRun } from "../service.js";

const DAY = 86_400;

const NewLink = z.strictObject({
  run: z.string().optional(),
  batch: z.string().optional(),
  expiresIn: z
    .number()
    .positive()
    .max(366 * DAY)
    .default(7 * DAY)
    .describe("Seconds."),
  maxTakes: z
    .int()
    .min(0)
    .default(3)
    .describe("How many new takes its rejections may buy for each approval."),
  budget: z.number().min(0).optional().describe("How many US dollars its rejections may spend in all."),
});

export function linkRoutes(router: Router, { store, links }: Service): void {
  const describe = async (link: Link): Promise<z.infer<typeof ReviewLink>> => {
    const { digest: _digest, ...shown } = link;
    return { ...shown, used: await links.usedBy(link) };
  };

  router.add(
    {
      method: "post",
      path: "/links",
      operationId: "createLink",
      summary: "Make a review link for one run or batch",
      body: NewLink,
      reply: [
        201,
        "The link. Its token is shown only now.",
        ReviewLink.extend({ url: z.string(), token: z.string() }),
      ],
    },
    async ({ body: { run, batch, ...limits }, context: { req } }) => {
      if ((run === undefined) === (batch === undefined))
        throw refusal("invalid_request", 'A link needs either "run" or "batch".');
      const target =
        run === undefined ? await requireBatch(store, batch as string) : await requireRun(store, run);
      const { link, token } = await links.create(target, limits);
      const url = new URL(`/review?token=${token}`, req.header("origin") ?? req.url);
      if (req.header("x-forwarded-proto") === "https") url.protocol = "https:";
      return { ...(await describe(link)), url: url.href, token };
    },
  );

  router.add(
    {
      method: "get",
      path: "/links",
      operationId: "listLinks",
      summary: "List review links, newest first",
      query: z.strictObject({ run: z.string().optional(), batch: z.string().optional(), ...PAGE }),
      reply: [200, "A page of links", z.object({ links: z.array(ReviewLink), next: Next })],
    },
    async ({ query: { run, batch, cursor, limit } }) => {
      const ids = await links.allIds();
      const page: z.infer<typeof ReviewLink>[] = [];
      for (
        let index = Math.min(ids.length, cursor ? offsetIn(cursor) : Infinity) - 1;
        index >= 0;
        index -= 1
      ) {
        const link = await links.get(ids[index] as string);
        if (!link || (run ?? link.run) !== link.run || (batch ?? link.batch) !== link.batch) continue;
        if (page.length === limit) return { links: page, next: `${index + 1}` };
        page.push(await describe(link));
      }
      return { links: page, next: null };
    },
  );

  router.add(
    {
      method: "delete",
      path: "/links/{id}",
      operationId: "revokeLink",
      summary: "Revoke a review link",
      params: IdParams,
      reply: [200, "The revoked link", ReviewLink],
    },
    async ({ params: { id } }) => {
      const link = await links.get(id);
      if (!link) throw refusal("unknown_link", `There is no review link "${id}".`);
      return describe(await links.revoke(link));
    },
  );
}
