import { DefinitionError, isModelReference, parseModel } from "@replicate-agent/core";
import { declarationOf, type StepLike } from "./declaration.js";
import { mapNestedSteps } from "./kind.js";
import { describeLocation, stepLocation } from "./source-location.js";

const MAX_NESTING = 32;

/** Hands out the step ids of one workflow. An id is unique across all levels of nesting. */
export class StepIds {
  private readonly taken = new Set<string>();
  private readonly uses = new Map<string, number>();

  /** Reserves the explicit ids of these steps and their nested steps, so that no default id takes one of them. */
  reserve(steps: readonly StepLike[]): void {
    const asked = new Set<string>();
    const visit = (list: readonly StepLike[], depth: number): void => {
      for (const declaration of list.map(declarationOf)) {
        const { id, origin } = declaration;
        const where = describeLocation(stepLocation({ id: id ?? "", origin }), "id");
        if (depth > MAX_NESTING) {
          throw new DefinitionError(`${where}: steps are nested more than ${MAX_NESTING} deep.`, {
            code: "too_large",
          });
        }
        if (id !== undefined && (this.taken.has(id) || asked.has(id))) {
          throw new DefinitionError(`${where}: another step has this id.`, { code: "duplicate_step" });
        }
        if (id !== undefined) asked.add(id);
        mapNestedSteps(declaration, (nested) => visit(nested, depth + 1));
      }
    };

    visit(steps, 0);
    for (const id of asked) this.taken.add(id);
  }

  /** Gives a default id, which is the target's name with a number added if the name is taken. */
  next(target: string): string {
    const base = defaultId(target);
    let count = this.uses.get(base) ?? 1;
    const numbered = (): string => (count === 1 ? base : `${base}_${count}`);
    while (this.taken.has(numbered())) count += 1;
    this.uses.set(base, count);
    this.taken.add(numbered());
    return numbered();
  }
}

export function defaultId(target: string): string {
  if (!isModelReference(target)) return target.replaceAll(/[^A-Za-z0-9_.-]|^\.|^$/g, "_");
  const name = parseModel(target).model.split(":")[0]?.split("/").at(-1);
  return name ? name.replaceAll(/[^A-Za-z0-9]/g, "_") : "model";
}
