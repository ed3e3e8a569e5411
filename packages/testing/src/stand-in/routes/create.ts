import { isObject } from "../../server/json.js";
import { jsonReply, type Reply, withHeaders } from "../../server/reply.js";
import type { RouteRequest } from "../../server/route-request.js";
import type { Version } from "../catalog.js";
import type { ModelInput } from "../model.js";
import type { PredictionRequest } from "../prediction.js";
import { invalid, problem, throttled, typicalProblem } from "../problems.js";
import { runPrediction } from "../run-prediction.js";
import type { Service } from "../service.js";
import { checkBody, INPUT_BODY, VERSION_BODY } from "./create-body.js";
import { predictionJson, predictionUrl } from "./prediction-json.js";

const MAX_WAIT_SECONDS = 60;

export async function createByModel(service: Service, request: RouteRequest): Promise<Reply> {
  const refusal = refuse(service, request.body, INPUT_BODY);
  if (refusal) return refusal;
  const version = service.catalog.latest(request.target);
  return version?.official ? create(service, request, version, { hidesVersion: true }) : typicalProblem(404);
}

export async function createByDeployment(service: Service, request: RouteRequest): Promise<Reply> {
  const refusal = refuse(service, request.body, INPUT_BODY);
  if (refusal) return refusal;
  const version = service.catalog.deployed(request.target);
  if (!version) return typicalProblem(404);
  return create(service, request, version, { hidesVersion: false, deployment: request.target });
}

export async function createByVersion(service: Service, request: RouteRequest): Promise<Reply> {
  const refusal = refuse(service, request.body, VERSION_BODY);
  if (refusal) return refusal;
  const reference = (request.body as { version: string }).version;
  const version = service.catalog.resolve(reference);
  if (version) return create(service, request, version, { hidesVersion: reference === version.model.name });
  if (/^[^:]+\/[^:]+$/.test(reference)) return typicalProblem(404);
  return invalid([{ type: "invalid", field: "version", description: "The version does not exist" }]);
}

/** Turns away a request that is over the rate limit or malformed, whatever it asks to run. */
function refuse({ throttle, clock }: Service, body: unknown, shape: typeof INPUT_BODY): Reply | undefined {
  const seconds = throttle?.admit(clock.now());
  if (seconds)
    return withHeaders(throttled(seconds), throttle?.limit.header ? { "retry-after": `${seconds}` } : {});
  if (!isObject(body)) return problem(400, "The body must be a JSON object.");
  const fields = checkBody(body, shape);
  return fields.length > 0 ? invalid(fields) : undefined;
}

async function create(
  service: Service,
  { body, headers }: RouteRequest,
  { id, model, checkInput }: Version,
  addressing: Pick<PredictionRequest, "hidesVersion" | "deployment">,
): Promise<Reply> {
  const { origin, predictions, clock } = service;
  const { input } = body as { input: ModelInput };
  const fields = checkInput(input);
  if (fields.length > 0) return invalid(fields);

  const index = predictions.runCount(model.name);
  const prediction = predictions.create({ model, version: id, input, ...addressing });
  void runPrediction(service, prediction, index);

  const wait = /^wait(?:=(\d+))?$/.exec(String(headers.prefer));
  if (wait) {
    const seconds = Math.min(Number(wait[1] ?? MAX_WAIT_SECONDS), MAX_WAIT_SECONDS);
    await Promise.race([prediction.ended(), clock.sleep(seconds * 1000)]);
  }
  return withHeaders(
    jsonReply(wait && !prediction.finished ? 202 : 201, predictionJson(origin, prediction)),
    {
      location: predictionUrl(origin, prediction),
      ...(wait && { "preference-applied": wait[0] }),
    },
  );
}
