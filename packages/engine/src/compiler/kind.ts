import type { KindName } from "../workflow/declaration.js";
import type { ReportedKind } from "../workflow/running/events.js";
import type { CheckContext, Preview } from "./check/context.js";
import type { ExpressionScope } from "./expression-scope.js";
import type { ForecastResult, ForecastStep } from "./forecast.js";
import type { PlannedAction } from "./plan.js";
import type { Planner } from "./planner.js";
import type { CallSettings } from "./target.js";

/** What a kind's `plan` gives. The planner fills in what is left out. */
export interface PlannedParts<Parameters extends object>
  extends Partial<Pick<PlannedAction, "callees" | "children" | "target">> {
  readonly parameters: Parameters;
  /** Set if the action runs as another kind. For example, an agent without a model of its own runs as a route. */
  readonly kind?: CompiledKind;
}

/** The part of a kind of step that works before a run: it is planned, checked and forecast without calling anything. */
export interface CompiledKind<Own extends object = object, Parameters extends object = object> {
  readonly name: ReportedKind;
  /** Whether later steps can read the steps inside it by their ids. */
  readonly exposesSteps?: boolean;
  /** Whether its children are variants of one graph, which differ only in the agents that templates have named. */
  readonly hasVariants?: boolean;
  plan(options: Own, planner: Planner, settings: CallSettings): PlannedParts<Parameters>;
  /** Follows the action with sample values. It gives nothing if the action could never succeed. */
  check(
    action: PlannedAction<Parameters>,
    path: string,
    scope: ExpressionScope,
    context: CheckContext,
  ): Preview | undefined;
  /** Notes the calls that an edit makes due, and says whether the action's value will change. */
  forecast(action: PlannedAction<Parameters>, step: ForecastStep): ForecastResult;
}

export type CompiledKinds = Readonly<Record<KindName, CompiledKind>>;
