import type { OpenAPIHono, RouteConfig, z } from "@hono/zod-openapi";
import { didYouMean } from "@replicate-agent/engine";
import type { Context } from "hono";
import type { Link } from "./access/review-links.js";
import { readJson } from "./body.js";
import { refusal } from "./problems.js";
import { Problem } from "./schemas/common.js";

/** Who has made a request: the holder of a review link, or without one the holder of the server's token. */
export type Env = { Variables: { link: Link | undefined } };

interface RouteSpec {
  readonly method: "get" | "post" | "delete";
  /** Such as `/runs/{id}`. */
  readonly path: string;
  readonly operationId: string;
  readonly summary: string;
  readonly description?: string;
  /** A review link may use the route. The handler must then keep to what the link is for. */
  readonly forReviewers?: boolean;
  readonly params?: z.ZodObject;
  readonly query?: z.ZodObject;
  readonly headers?: z.ZodObject;
  /** A JSON body. An empty body stands for `{}`. */
  readonly body?: z.ZodObject;
  /** A body of another type, which the handler reads itself. */
  readonly rawBody?: NonNullable<RouteConfig["request"]>["body"];
  /** The JSON that the handler gives, with the status that it is sent with. */
  readonly reply?: readonly [status: number, description: string, schema: z.ZodType];
  /** The replies that the handler makes itself, as a `Response`. */
  readonly otherReplies?: RouteConfig["responses"];
}

type Part = "params" | "query" | "headers" | "body";
type Parsed<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;
type Request<Spec extends RouteSpec> = { readonly [Name in Part]: Parsed<Spec[Name]> } & {
  readonly link: Link | undefined;
  readonly context: Context<Env>;
};
type Reply<Spec extends RouteSpec> = Spec["reply"] extends readonly [number, string, infer Schema]
  ? Parsed<Schema> | Response
  : Response;

const PLACES: Record<Part, string> = { params: "path", query: "query", headers: "headers", body: "body" };

/** Adds routes to an app. One description of a route both validates its requests and goes into `openapi.json`. */
export class Router {
  constructor(
    private readonly app: OpenAPIHono<Env>,
    private readonly basePath: string,
  ) {}

  add<const Spec extends RouteSpec>(
    spec: Spec,
    handle: (request: Request<Spec>) => Promise<Reply<Spec>>,
  ): void {
    const path = this.basePath + spec.path;
    this.app.openAPIRegistry.registerPath({ ...describe(spec), path });
    this.app.on(spec.method, path.replaceAll(/\{(\w+)\}/g, ":$1"), async (context) => {
      const link = context.get("link");
      if (link && !spec.forReviewers) throw outsideLink();

      const { req } = context;
      const query = Object.entries(req.queries()).map(([name, all]) => [
        name,
        all.length === 1 ? all[0] : all,
      ]);
      const headers = Object.keys(spec.headers?.shape ?? {}).map((name) => [name, req.header(name)]);
      const request = {
        params: parse(spec, "params", req.param()),
        query: parse(spec, "query", Object.fromEntries(query)),
        headers: parse(spec, "headers", Object.fromEntries(headers)),
        body: spec.body && parse(spec, "body", await readJson(req.raw)),
      };
      const reply = await handle({ ...request, link, context } as Request<Spec>);
      return reply instanceof Response ? reply : Response.json(reply, { status: spec.reply?.[0] });
    });
  }
}

/** The refusal is the same whether or not the thing exists, so that a link tells nothing about anything else. */
export function outsideLink(): Error {
  return refusal(
    "forbidden",
    "A review link shows only the questions of its own run or batch, and takes their answers.",
  );
}

function parse(spec: RouteSpec, part: Part, value: unknown): unknown {
  const schema = spec[part];
  const parsed = schema?.safeParse(value);
  if (!parsed?.error) return parsed?.data;

  const problems = parsed.error.issues.slice(0, 5).map((issue) => {
    if (issue.code !== "unrecognized_keys") return `${issue.path.join(".") || "it"}: ${issue.message}.`;
    const key = (issue.keys[0] as string).slice(0, 100);
    return `${JSON.stringify(key)} is unknown.${didYouMean(key, Object.keys(schema?.shape ?? {}))}`;
  });
  throw refusal("invalid_request", `The request's ${PLACES[part]} cannot be used. ${problems.join(" ")}`);
}

function describe(spec: RouteSpec): Omit<RouteConfig, "path"> {
  const { method, operationId, summary, description, params, query, headers, body, rawBody, reply } = spec;
  const json = (schema: z.ZodType) => ({ "application/json": { schema } });
  return {
    method,
    operationId,
    summary,
    description,
    request: {
      params,
      query,
      headers,
      body: body ? { content: json(body), required: !body.safeParse({}).success } : rawBody,
    },
    responses: {
      ...(reply && { [reply[0]]: { description: reply[1], content: json(reply[2]) } }),
      ...spec.otherReplies,
      default: {
        description: "A refusal or an error",
        content: { "application/problem+json": { schema: Problem } },
      },
    },
  };
}
