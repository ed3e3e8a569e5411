const DATA_URI = /^data:[\w.+-]+\/[\w.+-]+(;[\w=.+-]+)*;base64,[A-Za-z0-9+/]*={0,2}$/;

/** Whether a value is wholly an HTTP URL or a base64 data URI. */
export function isLink(leaf: unknown): leaf is string {
  if (typeof leaf !== "string") return false;
  return DATA_URI.test(leaf) || (/^https?:\/\/\S+$/i.test(leaf) && URL.canParse(leaf));
}
