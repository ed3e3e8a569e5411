import type { Version } from "../catalog.js";
import { timestamp } from "../clock.js";
import { typicalProblem } from "../problems.js";
import { jsonReply, type Reply } from "../reply.js";
import type { Service } from "../service.js";
import { ACCOUNT } from "./account.js";
import type { RouteRequest } from "./route-request.js";

export function getModel({ catalog, predictions, origin }: Service, { target }: RouteRequest): Reply {
  const latest = catalog.latest(target);
  if (!latest) return typicalProblem(404);
  const [owner, name] = target.split("/");
  return jsonReply(200, {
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
  });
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
