/** Follows the reader's light or dark setting. An element with a status as its class has that status's `--tone`. */
export const STYLES: string = `
:root {
  color-scheme: light dark;
  --page: #f6f6f3; --panel: #fff; --line: #deded8; --ink: #1d1f23; --quiet: #62666e;
  --good: #17733f; --bad: #bd2a25; --wait: #8a5a00; --focus: #2457d6; --tone: var(--quiet);
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #131519; --panel: #1c1f25; --line: #32363f; --ink: #e8e9ec; --quiet: #9ba1ad;
    --good: #5fcf8d; --bad: #ff8a82; --wait: #e9b949; --focus: #8ab0ff;
  }
}
.succeeded { --tone: var(--good); }
.failed { --tone: var(--bad); }
.paused, .unfinished, .open, .running, .interrupted { --tone: var(--wait); }
.pending, .skipped, .canceled { --tone: var(--quiet); }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
:focus-visible { outline: 2px solid var(--focus); outline-offset: 2px; }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, sans-serif; }
main { max-width: 1200px; margin: auto; padding: 28px 24px 56px; }
h1 { margin: 0 0 16px; font-size: 26px; line-height: 1.25; letter-spacing: -.01em; overflow-wrap: anywhere; }
h2 { margin: 26px 0 10px; font-size: 17px; }
h3, th, .figures dt { margin: 0 0 4px; color: var(--quiet); font-size: 11px; font-weight: 600; letter-spacing: .06em; text-transform: uppercase; }
small, .quiet { color: var(--quiet); font-size: 13px; font-weight: 400; }
p.quiet { margin: 4px 0; }
code, .data, .file { font: 12px/1.6 ui-monospace, monospace; }
button, input { color: inherit; font: inherit; }
header { display: flex; flex-wrap: wrap; gap: 0 32px; align-items: end; justify-content: space-between; }
footer { margin-top: 20px; text-align: center; }

.figures { display: flex; flex-wrap: wrap; gap: 8px 32px; margin: 0 0 16px; }
.figures dt { margin: 0; }
.figures dd { margin: 0; font-size: 22px; font-weight: 600; line-height: 1.25; }
.shares { display: flex; gap: 2px; height: 6px; margin-bottom: 20px; }
.shares i { min-width: 6px; border-radius: 3px; background: var(--tone); }
.badge { padding: 2px 9px; border-radius: 99px; font-size: 12px; font-weight: 600; letter-spacing: 0; vertical-align: middle; white-space: nowrap; }
.badge, .note { background: color-mix(in srgb, var(--tone) 12%, var(--panel)); }
.badge { color: var(--tone); }
.note { padding: 10px 14px; border-left: 3px solid var(--tone); border-radius: 6px; white-space: pre-wrap; overflow-wrap: anywhere; }
.panel { padding: 14px 16px; border: 1px solid var(--line); border-radius: 10px; background: var(--panel); }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); gap: 16px 28px; }
.text { max-height: 24em; overflow: auto; white-space: pre-wrap; overflow-wrap: anywhere; }
.record { display: grid; grid-template-columns: fit-content(35%) minmax(0, 1fr); gap: 4px 14px; margin: 0; }
.record dt { color: var(--quiet); overflow-wrap: anywhere; }
.record dd { margin: 0; }
.gallery { display: flex; flex-wrap: wrap; gap: 8px; }
img, video, audio { max-width: 100%; max-height: 280px; border-radius: 6px; vertical-align: top; }
.choices { gap: 16px; margin-bottom: 16px; }
.choices section { max-width: 280px; overflow-wrap: anywhere; }
.cells { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(220px, 100%), 1fr)); gap: 14px; }
.cells figure { margin: 0; }
.cells figcaption { margin-top: 8px; overflow-wrap: anywhere; }
.gallery img { max-height: 160px; }

.graph, .scroll { max-height: 520px; overflow: auto; }
.graph svg { display: block; }
.edge { fill: none; stroke: var(--quiet); stroke-width: 1.5; }
.link .edge { stroke-dasharray: 5 3; }
.node rect { fill: color-mix(in srgb, var(--tone) 7%, var(--panel)); stroke: var(--tone); }
.node.pending rect, .node.skipped rect { stroke-dasharray: 4 3; }
.name { fill: var(--ink); font-weight: 600; }
.label { fill: var(--quiet); font-size: 11.5px; }
.state { fill: var(--tone); font-size: 12px; font-weight: 600; }
.timeline { display: grid; grid-template-columns: fit-content(35%) 1fr auto; gap: 6px 16px; align-items: center; overflow-wrap: anywhere; }
.lane { position: relative; height: 12px; border-radius: 4px; background: var(--page); }
.lane i { position: absolute; height: 100%; min-width: 3px; border-radius: 4px; background: var(--tone); }
.step { margin-bottom: 8px; }
.step .pair { margin-top: 12px; }
summary { cursor: pointer; overflow-wrap: anywhere; }
summary > * { margin-left: 6px; }
table { width: 100%; margin-top: 14px; border-collapse: collapse; font-size: 13px; }
th, td { padding: 5px 16px 5px 0; border-top: 1px solid var(--line); text-align: left; }

#filter { display: flex; flex-wrap: wrap; gap: 10px 16px; align-items: center; margin: 16px 0 14px; }
#filter h2 { margin: 0; }
#filter div { display: flex; flex: 1; flex-wrap: wrap; gap: 6px; }
#filter label, [type=search], #more, #close { padding: 5px 13px; border: 1px solid var(--line); border-radius: 99px; background: var(--panel); }
#filter label, button { cursor: pointer; }
#filter label:has(:checked) { border-color: var(--ink); font-weight: 600; }
#filter label:has(:focus-visible), #sheet li:has(button:focus-visible) { outline: 2px solid var(--focus); outline-offset: 2px; }
[type=radio] { position: absolute; opacity: 0; }
#sheet { display: grid; grid-template-columns: repeat(auto-fill, minmax(176px, 1fr)); gap: 14px; margin: 0; padding: 0; }
#sheet li { position: relative; display: flex; flex-direction: column; overflow: hidden; border: 1px solid var(--line); border-radius: 10px; background: var(--panel); }
#sheet li:hover, #sheet li.failed { border-color: var(--tone); }
#sheet img, #sheet video { width: 100%; aspect-ratio: 4 / 3; border-radius: 0; background: var(--line); object-fit: contain; }
#sheet video, #sheet audio { z-index: 1; }
#sheet button { padding: 10px 12px 2px; border: 0; outline: 0; background: none; font-weight: 600; text-align: left; overflow-wrap: anywhere; }
#sheet button::after { position: absolute; inset: 0; content: ""; }
#sheet p { flex: 1; margin: 0 12px; color: var(--quiet); font-size: 12.5px; line-height: 1.4; overflow-wrap: anywhere; }
#sheet .failed p { color: var(--tone); }
#sheet div { display: flex; align-items: center; justify-content: space-between; padding: 10px 12px; color: var(--quiet); font-size: 12px; }
dialog { width: min(1040px, 94vw); max-height: 92vh; padding: 24px; border: 1px solid var(--line); border-radius: 14px; background: var(--page); color: inherit; }
dialog::backdrop { background: #0009; }
#close { position: sticky; top: 0; z-index: 1; float: right; }
`;
