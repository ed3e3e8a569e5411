import { timestamp } from "../../server/clock.js";
import { jsonReply, type Reply } from "../../server/reply.js";
import type { RouteRequest } from "../../server/route-request.js";
import { hasWords } from "../../server/words.js";
import type { Version } from "../catalog.js";
import { problem, typicalProblem } from "../problems.js";
import type { Service } from "../service.js";
import { ACCOUNT } from "./account.js";

export function getModel(service: Service, { target }: RouteRequest): Reply {
  const latest = service.catalog.latest(target);
  return latest ? jsonReply(200, modelJson(service, latest)) : typicalProblem(404);
}

export function searchModels(service: Service, { url }: RouteRequest): Reply {
  const query = url.searchParams.get("query");
  const limit = Number(url.searchParams.get("limit") ?? 20);
  if (!query || !(limit >= 1 && limit <= 50))
    return problem(400, "A search needs a query, and a limit of 1 to 50.");
  const models = service.catalog
    .models()
    .filter(({ model }) => model.visibility !== "private" && hasWords(query, model.name, model.description))
    .slice(0, limit)
    .map((latest) => ({ model: modelJson(service, latest), metadata: {} }));
  return jsonReply(200, { query, models, collections: [], pages: [] });
}

function modelJson({ predictions, origin }: Service, latest: Version): object {
  const target = latest.model.name;
  const [owner, name] = target.split("/");
  return {
    url: `${origin}/${target}`,
    owner,
    name,
    description: latest.model.description ?? null,
    visibility: latest.model.visibility ?? "public",
    is_official: latest.official,
    run_count: predictions.runCount(target),
    github_url: null,
    paper_url: null,
    license_url: null,
    cover_image_url: null,
    default_example: null,
    latest_version: versionJson(latest),
  };
}

export function listVersions(service: Service, { target }: RouteRequest): Reply {
  const results = visibleVersions(service, target).map(versionJson);
  return results.length > 0 ? jsonReply(200, { next: null, previous: null, results }) : typicalProblem(404);
}

export function getVersion(service: Service, { target, url }: RouteRequest): Reply {
  const version = visibleVersions(service, target).find(({ id }) => url.pathname.endsWith(`/${id}`));
  return version ? jsonReply(200, versionJson(version)) : typicalProblem(404);
}

export function getDeployment({ catalog }: Service, { target }: RouteRequest): Reply {
  const version = catalog.deployed(target);
  if (!version) return typicalProblem(404);
  const [owner, name] = target.split("/");
  return jsonReply(200, {
    owner,
    name,
    current_release: {
      number: catalog.versions(version.model.name).length,
      model: version.model.name,
      version: version.id,
      created_at: timestamp(version.createdAt),
      created_by: ACCOUNT,
      configuration: { hardware: "cpu", min_instances: 0, max_instances: 1 },
    },
  });
}

/** An official model shows no version but its `latest_version`. */
function visibleVersions({ catalog }: Service, model: string): readonly Version[] {
  return catalog.latest(model)?.official ? [] : catalog.versions(model);
}

function versionJson({ id, createdAt, model: { schemas } }: Version): object {
  const info = { title: "Cog", version: "0.1.0" };
  return {
    id,
    created_at: timestamp(createdAt),
    cog_version: null,
    openapi_schema: schemas ? { openapi: "3.0.2", info, paths: {}, components: { schemas } } : null,
  };
}
