export interface TagPair {
  readonly open: string;
  readonly close: string;
}

const ELEMENTS = ["think", "thinking", "thought", "reasoning", "seed:think"];

/** The markers between which models write their reasoning. */
export const REASONING_TAGS: readonly TagPair[] = [
  ...ELEMENTS.map((name) => ({ open: `<${name}>`, close: `</${name}>` })),
  { open: "[THINK]", close: "[/THINK]" },
  { open: "◁think▷", close: "◁/think▷" },
  { open: "<|begin_of_thought|>", close: "<|end_of_thought|>" },
  { open: "<|START_THINKING|>", close: "<|END_THINKING|>" },
  { open: "<|channel>thought", close: "<channel|>" },
  { open: "<|channel|>analysis<|message|>", close: "<|end|><|start|>assistant<|channel|>final<|message|>" },
];

/** What follows a tag that is the subject of a sentence, as in "<think> is a tag". */
const AS_SUBJECT = /^ (is|are|and|or|tags?|blocks?|tokens?|marks|opens|starts|begins) /;

/** The pair whose opening tag begins the text, unless the text only speaks of that tag. */
export function openingOf(text: string): TagPair | undefined {
  return REASONING_TAGS.find(
    ({ open }) => text.startsWith(open) && !AS_SUBJECT.test(text.slice(open.length)),
  );
}

/** Gives the offsets of the closing tag in the text, leaving out any that is in quotes or backticks. */
export function closingsIn(text: string, { close }: TagPair): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(close); at >= 0; at = text.indexOf(close, at + 1)) {
    const before = text.charAt(at - 1);
    if (!/["'`]/.test(before) || text.charAt(at + close.length) !== before) offsets.push(at);
  }
  return offsets;
}
