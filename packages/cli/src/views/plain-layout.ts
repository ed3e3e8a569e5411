import type { Output } from "../output/output.js";
import type { Block, Layout } from "./layout.js";

/** For pipes and logs. A step's text is printed when it ends, so that parallel steps do not mix. */
export function plainLayout(output: Output): Layout {
  const announced = new Set<string>();
  const announce = (heading: string): void => {
    if (!announced.has(heading)) output.print(heading);
    announced.add(heading);
  };
  const block = ({ title, body }: Block): void => {
    output.print(title);
    if (body) output.streams.out(body);
    output.print();
  };
  return {
    listeners: {},
    block,
    stepStarted: ({ heading }) => announce(heading),
    stepText() {},
    stepEnded({ heading }, outcome) {
      announce(heading);
      announced.delete(heading);
      block(outcome);
    },
    standAside: (ask) => ask(),
    close() {},
  };
}
