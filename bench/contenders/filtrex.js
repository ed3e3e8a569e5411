import { compileExpression } from "filtrex";

export function compile() {
  return compileExpression("len(output) > 40 and score of data >= 0.7", {
    extraFunctions: { len: (text) => text.length },
  });
}
