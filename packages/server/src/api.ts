import { OpenAPIHono, z } from "@hono/zod-openapi";
import { assertOptions, hideCredential, InputError, messageOf } from "@replicate-agent/engine";
import { hasCode, managerOf } from "@replicate-agent/engine/internal";
import { Gate } from "./access/gate.js";
import { originGuard } from "./access/origins.js";
import { ReviewLinks } from "./access/review-links.js";
import { newSecret } from "./access/secrets.js";
import { BatchLauncher } from "./batches/launcher.js";
import { BatchRows } from "./batches/rows.js";
import { Presenter } from "./files/presenter.js";
import { StoredFiles } from "./files/stored-files.js";
import type { ApiOptions } from "./options.js";
import { API_RULES } from "./options.js";
import { pageRoutes, signInPage } from "./pages.js";
import { problemOf, problemResponse, refusal } from "./problems.js";
import type { Env } from "./router.js";
import { Router } from "./router.js";
import { actionRoutes } from "./routes/actions.js";
import { approvalRoutes } from "./routes/approvals.js";
import { batchActionRoutes } from "./routes/batch-actions.js";
import { batchRoutes } from "./routes/batches.js";
import { costRoutes } from "./routes/costs.js";
import { eventRoutes } from "./routes/events.js";
import { fileRoutes } from "./routes/files.js";
import { linkRoutes } from "./routes/links.js";
import { modelRoutes } from "./routes/models.js";
import { runRoutes } from "./routes/runs.js";
import { workflowRoutes } from "./routes/workflows.js";
import type { Service } from "./service.js";
import { WaitingQuestions } from "./waiting-questions.js";

type FetchHandler = (request: Request) => Promise<Response>;

/** A fetch handler. It is also its own `fetch`, for frameworks that want an object. */
export interface Api extends FetchHandler {
  readonly fetch: FetchHandler;
  /** The token that every request must carry. */
  readonly token: string;
  /** Makes a stand-in for the token, for `?token=` in an address that opens a browser. It works once, within two minutes. */
  newTicket(): string;
}

const ROUTES = [
  workflowRoutes,
  runRoutes,
  eventRoutes,
  approvalRoutes,
  actionRoutes,
  fileRoutes,
  batchRoutes,
  batchActionRoutes,
  costRoutes,
  modelRoutes,
  linkRoutes,
];

const MIN_HIDDEN_LENGTH = 16;

/** A reply has these unless it sets its own. */
const SAFE_HEADERS = {
  "cache-control": "no-store",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "x-frame-options": "SAMEORIGIN",
};

/** Makes the HTTP API of a runtime. It recovers no runs by itself: call `runtime.recover()`, or use `serveApi()`. */
export function createApi(given: ApiOptions): Api {
  const chosenToken = given?.token ?? (process.env.REPLICATE_AGENT_TOKEN || undefined);
  const options = { ...given, token: chosenToken ?? newSecret() };
  assertOptions("createApi", options, API_RULES);
  if (!options.runtime)
    throw new InputError("createApi needs the option runtime.", { code: "invalid_option" });
  const { token, hosts = [], pages } = options;
  // A tool can read the environment, and must not put the token into a result. A short token may be an ordinary word.
  if (token.length >= MIN_HIDDEN_LENGTH) hideCredential(token);

  const service = serviceFor(options);
  const { basePath, presenter } = service;
  const gate = new Gate(token, service.links, chosenToken === undefined ? service.store : undefined);
  const assertOwnOrigin = originGuard(hosts);
  const app = new OpenAPIHono<Env>();

  app.use(async (context, next) => {
    const { req } = context;
    assertOwnOrigin(req.raw);
    const offered =
      req.method === "GET" && !req.path.startsWith(`${basePath}/`) ? req.query("token") : undefined;
    if (offered !== undefined) return gate.signIn(context, offered);
    context.set("link", await gate.admit(context));
    await next();
  });

  const router = new Router(app, basePath);
  for (const addRoutes of ROUTES) addRoutes(router, service);
  describeApi(app, router);
  if (pages !== undefined) pageRoutes(app, pages, basePath);
  app.get("/", (context) =>
    context.redirect(`${basePath}/${context.get("link") ? "approvals" : "workflows"}`),
  );
  app.get("/review", (context) => context.redirect(`${basePath}/approvals`));

  const refuse = (error: unknown): Response => {
    const problem = problemOf(error);
    if (problem.status === 500) service.report(error);
    const advice =
      problem.code === "path_not_allowed" ? ` POST ${basePath}/files gives a URL for a file of yours.` : "";
    return problemResponse({ ...problem, detail: presenter.withoutFolders(problem.detail) + advice });
  };
  app.onError((error, { req }) => {
    const isPage =
      pages !== undefined && ["/", "/review"].includes(req.path) && hasCode(error, "token_required");
    return isPage ? signInPage(req.path === "/review") : refuse(error);
  });
  app.notFound(({ req }) =>
    refuse(
      refusal(
        "not_found",
        `There is no ${req.method} ${req.path}. ${basePath}/openapi.json lists the routes.`,
      ),
    ),
  );

  const fetch: FetchHandler = async (request) => {
    const response = await Promise.resolve(app.fetch(request)).catch(refuse);
    for (const [name, value] of Object.entries(SAFE_HEADERS))
      if (!response.headers.has(name)) response.headers.set(name, value);
    return response;
  };
  return Object.assign((request: Request) => fetch(request), {
    fetch,
    token,
    newTicket: () => gate.newTicket(),
  });
}

function serviceFor(options: ApiOptions): Service {
  const { runtime, basePath = "/api", onError } = options;
  const { store } = runtime;
  const manager = managerOf(runtime);
  if (onError) manager.onError = (run, error) => onError(error, run);
  const files = new StoredFiles(store);
  return {
    options,
    basePath,
    runtime,
    manager,
    store,
    files,
    presenter: new Presenter(files, store.filesDir, basePath),
    questions: new WaitingQuestions(store, files),
    links: new ReviewLinks(store),
    rows: new BatchRows(store),
    launcher: new BatchLauncher(manager, options),
    report: onError ?? ((error) => process.emitWarning(error instanceof Error ? error : messageOf(error))),
  };
}

function describeApi(app: OpenAPIHono<Env>, router: Router): void {
  app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  router.add(
    {
      method: "get",
      path: "/openapi.json",
      operationId: "getOpenApi",
      summary: "Describe this API",
      reply: [200, "An OpenAPI 3.1 document", z.record(z.string(), z.unknown())],
    },
    async () => {
      const info = { title: "replicate-agent", version: "1" };
      return Response.json(app.getOpenAPI31Document({ openapi: "3.1.0", info, security: [{ token: [] }] }));
    },
  );
}
