import { type ReactNode, useEffect, useState } from "react";
import { useSource } from "../data/source.js";
import { closeView, hrefWith, navigate } from "../navigation/address.js";
import { Dialog } from "./dialog.js";
import { Scroller } from "./layout.js";

/** Shows one picture as large as the window, or pixel for pixel. The arrow keys go through the screen's pictures. */
export function Viewer({ sha256 }: { sha256: string }): ReactNode {
  const source = useSource();
  const [isActualSize, setActualSize] = useState(false);
  const screen = document.querySelector("dialog:not(.viewer)") ?? document;
  const links = [...screen.querySelectorAll<HTMLElement>("[data-picture]")];
  const link = links.find(({ dataset }) => dataset.picture === sha256);
  const pictures = [...new Set(links.map(({ dataset }) => dataset.picture))];
  const [previous, next] = [-1, 1].map((offset) => link && pictures[pictures.indexOf(sha256) + offset]);
  const show = (view: string | undefined): void => void (view && navigate(hrefWith({ view }), true));

  useEffect(() => {
    const onKey = ({ key }: KeyboardEvent): void =>
      show(isActualSize ? undefined : { ArrowLeft: previous, ArrowRight: next }[key]);
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  const file = { sha256, mediaType: "image/*" };
  const name = link?.querySelector("img")?.alt ?? "Picture";
  const download = source.downloadUrl(file, link?.dataset.run);
  const tools = (
    <>
      <button type="button" aria-label="Previous picture" disabled={!previous} onClick={() => show(previous)}>
        ←
      </button>
      <button type="button" aria-label="Next picture" disabled={!next} onClick={() => show(next)}>
        →
      </button>
      <button type="button" aria-pressed={isActualSize} onClick={() => setActualSize(!isActualSize)}>
        Actual size
      </button>
      {download && (
        <a className="button" href={download} download>
          Download
        </a>
      )}
    </>
  );
  return (
    <Dialog title={name} kind="viewer" tools={tools} onClose={() => closeView("view")}>
      <Scroller label="The picture" className={isActualSize ? "actual" : "fitted"}>
        <img src={source.fileUrl(file, { run: link?.dataset.run })} alt={name} />
      </Scroller>
    </Dialog>
  );
}
