import { imageModel } from "@replicate-agent/testing";
import { gate } from "../support/world.js";

const AGENTS = `
agents:
  - { id: painter, model: acme/painter, output_type: image, estimated_cost: 0.04 }
  - { id: animator, model: acme/animator, output_type: image, estimated_cost: 0.5 }`;
const CLIP = '{ id: clip, agent: animator, with: { prompt: move, image: "${{ steps.picture.output }}" } }';

/** `film` has four scenes, of which two have the same prompt. `approved` has one, and a person judges its picture. */
export const FILMS = `${AGENTS}
workflows:
  - name: film
    steps:
      - id: scenes
        foreach: '["a fox", "a hen", "a fox", "a cow"]'
        steps:
          - { id: picture, agent: painter, with: { prompt: "\${{ item }}" } }
          - { id: check, approval: Good?, condition: asks }
          - ${CLIP}
  - name: approved
    steps:
      - { id: picture, agent: painter, with: { prompt: "\${{ topic }}" } }
      - { id: check, approval: Good?, redo: picture }
      - ${CLIP}
`;

/** The films' second model, which a test can make slow or broken. */
export function animator() {
  const plain = imageModel("acme/animator");
  let before: () => unknown = () => {};
  return {
    model: {
      ...plain,
      async run(input, context) {
        await before();
        return plain.run(input, context);
      },
    },
    /** Holds its predictions until the function that this gives is called. */
    hold() {
      const { opened, open } = gate();
      before = () => opened;
      return open;
    },
    fail() {
      before = () => Promise.reject(new Error("out of film"));
    },
    mend() {
      before = () => {};
    },
  };
}

/** The arguments of each command that a text prints, as a shell would split them. */
export function commandsIn(text: string): string[][] {
  return [...text.matchAll(/\breplicate-agent ((?:runs|workflows) .*)/g)].map(([, line]) =>
    line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", "")),
  );
}
