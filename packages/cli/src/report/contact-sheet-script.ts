export const CARDS_AT_ONCE: number = 120;
export const ROWS_PER_PACK: number = 50;

/** Runs in the browser: filters the cards, and opens a row's run. What it unpacks was escaped by `html`. */
export const CONTACT_SHEET_SCRIPT: string = `
const find = (selector) => document.querySelector(selector);
const cards = [...find("#sheet").children];
const packs = document.querySelectorAll(".pack");
const [filter, dialog, more] = ["#filter", "dialog", "#more"].map(find);
let limit = ${CARDS_AT_ONCE};

function refresh() {
  const status = filter.elements.status.value;
  const text = filter.elements.text.value.trim().toLowerCase();
  const matching = cards.filter(
    (card) => (!status || card.className === status) && (!text || card.textContent.toLowerCase().includes(text)),
  );
  const shown = new Set(matching.slice(0, limit));
  for (const card of cards) card.toggleAttribute("hidden", !shown.has(card));
  more.hidden = shown.size === matching.length;
  find("#shown").textContent = shown.size + " of " + matching.length + " shown";
  return matching;
}

async function openRow(index) {
  const bytes = Uint8Array.from(atob(packs[Math.floor(index / ${ROWS_PER_PACK})].dataset.gzip), (sign) => sign.charCodeAt(0));
  const details = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  find("#detail").innerHTML = details[index % ${ROWS_PER_PACK}];
  dialog.showModal();
  dialog.scrollTop = 0;
}

filter.onsubmit = (event) => event.preventDefault();
filter.oninput = () => {
  limit = ${CARDS_AT_ONCE};
  refresh();
};
more.onclick = () => {
  const next = limit;
  limit += ${CARDS_AT_ONCE};
  refresh()[next].querySelector("button").focus();
};
find("#sheet").onclick = ({ target }) => {
  if (target.matches("button")) openRow(cards.indexOf(target.parentElement));
};
find("#close").onclick = () => dialog.close();
dialog.onclose = () => {
  if (!dialog.open) find("#detail").replaceChildren();
};
refresh();
`;
