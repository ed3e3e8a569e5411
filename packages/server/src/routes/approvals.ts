import { z } from "@hono/zod-openapi";
import { compact, questionId } from "@replicate-agent/engine";
import { costOfRejection, historyOf, requestIn } from "@replicate-agent/engine/internal";
import type { Link } from "../access/review-links.js";
import { covers } from "../access/review-links.js";
import { refusal } from "../problems.js";
import type { Router } from "../router.js";
import { outsideLink } from "../router.js";
import { FILTERS, IdempotencyHeaders, IdParams, labelsIn, Next, PAGE } from "../schemas/common.js";
import { Approval } from "../schemas/runs.js";
import type { Service } from "../service.js";
import { requireRun } from "../service.js";
import { shownQuestion } from "../views.js";
import type { QuestionQuery, WaitingQuestion } from "../waiting-questions.js";
import { carryOn, GOES_ON, RESUME } from "./actions.js";
import { once } from "./once.js";

const MAX_NOTE_LENGTH = 10_000;

const ANSWER = {
  question: z
    .string()
    .optional()
    .describe("If this question is no longer open, the answer gets 409. A review link must name one."),
  step: z.string().optional().describe("The path of the step, if several wait."),
  ...RESUME,
};
const Approve = z.strictObject({
  ...ANSWER,
  pick: z.int().min(1).optional().describe("Which of the choices, counted from 1."),
  all: z.boolean().optional().describe("Approves every question that the run has open."),
});
const Reject = z.strictObject({
  ...ANSWER,
  note: z
    .string()
    .max(MAX_NOTE_LENGTH)
    .optional()
    .describe("What is wrong. A new take is made with this note."),
});
type Answer = z.infer<typeof Approve> & z.infer<typeof Reject> & { readonly approved: boolean };

export function approvalRoutes(router: Router, service: Service): void {
  router.add(
    {
      method: "get",
      path: "/approvals",
      operationId: "listApprovals",
      summary: "List the questions that wait for a person",
      forReviewers: true,
      query: z.strictObject({ run: z.string().optional(), ...FILTERS, ...PAGE }),
      reply: [
        200,
        "A page of questions, those of the newest run first",
        z.object({ approvals: z.array(Approval), next: Next }),
      ],
    },
    async ({ query: { run, workflow, label, batch, ...page }, link }) => {
      const asked = { run, workflow, batch, labels: labelsIn(label) };
      // A filter by label would let a link find out what the labels are.
      if (
        link &&
        (label || (link.run && (run ?? link.run) !== link.run) || (batch ?? link.batch) !== link.batch)
      )
        throw outsideLink();
      const { questions, next } = await service.questions.page(
        link ? { ...asked, ...scopeOf(link, run) } : asked,
        page,
      );
      const approvals: z.infer<typeof Approval>[] = [];
      for (const question of questions) approvals.push(await presentQuestion(service, question, link));
      return { approvals, next };
    },
  );

  const common = {
    method: "post",
    forReviewers: true,
    params: IdParams,
    headers: IdempotencyHeaders,
    reply: GOES_ON,
  } as const;
  router.add(
    {
      ...common,
      path: "/runs/{id}/approve",
      operationId: "approve",
      summary: "Approve a waiting step",
      body: Approve,
    },
    ({ params, headers, body, link }) =>
      answer(service, params.id, { ...body, approved: true }, headers["Idempotency-Key"], link),
  );
  router.add(
    {
      ...common,
      path: "/runs/{id}/reject",
      operationId: "reject",
      summary: "Reject a waiting step",
      body: Reject,
    },
    ({ params, headers, body, link }) =>
      answer(service, params.id, { ...body, approved: false }, headers["Idempotency-Key"], link),
  );
}

/** Selects the questions that a link may see, or those of them that one run asks. */
export function scopeOf(link: Link, run: string | undefined): QuestionQuery {
  return { run: link.run ?? run, batch: link.batch, withoutTools: true };
}

/** A link's URLs name their run, so that a request for a file is checked against the questions of that run alone. */
function presentQuestion(
  { presenter }: Service,
  question: WaitingQuestion,
  link: Link | undefined,
): Promise<z.infer<typeof Approval>> {
  return presenter.present(shownQuestion(question, !link), link?.batch ? `?run=${question.run.id}` : "");
}

async function answer(
  service: Service,
  id: string,
  given: Answer,
  key: string | undefined,
  link: Link | undefined,
): Promise<{ id: string }> {
  const { store } = service;
  if (link && !covers(link, await store.get(id))) throw outsideLink();
  await requireRun(store, id);

  const { budget, maxCalls, timeout, cache, input, ...reply } = given;
  const settings = compact({ budget, maxCalls, timeout, cache });
  if (
    link &&
    (Object.keys(settings).length > 0 || input !== undefined || reply.all || reply.question === undefined)
  )
    throw refusal(
      "forbidden",
      'A review link answers one question at a time. Give its id as "question", and a "pick" or a "note" if you wish.',
    );

  return once(store, id, key, reply, async (request) => {
    if (link) await allowAnswer(service, link, id, given);
    // The owner may well edit a prompt and then reject its result, whereas an approval is of what was shown.
    const keepsResults = link !== undefined || (reply.approved && reply.question !== undefined);
    await carryOn(service, id, given, { reply: { ...reply, request, onlyIfOpen: true }, keepsResults });
  });
}

/** Refuses a link's answer to anything but an open approval, and counts a rejection against the link's limits. */
async function allowAnswer(
  { manager, store, links }: Service,
  link: Link,
  run: string,
  { question, approved }: Answer,
): Promise<void> {
  const asked = (await historyOf(store, run)).questions.open().find((each) => questionId(each) === question);
  if (!asked)
    throw refusal("question_closed", `Question ${question} is no longer open. Nothing was changed.`);
  if (requestIn(asked, undefined).tool !== undefined) throw outsideLink();
  if (approved || !asked.redo?.length) return;

  const cost = await costOfRejection(manager.services, run, asked);
  await links.allowRejection(link, { run, step: asked.step, question: questionId(asked) }, cost);
}
