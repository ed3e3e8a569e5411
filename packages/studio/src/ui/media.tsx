import type { StoredFile } from "@replicate-agent/server";
import { type Context, createContext, type ReactNode, use, useEffect, useState } from "react";
import { CutOff } from "../data/connection.js";
import { useSource } from "../data/source.js";
import { hrefWith } from "../navigation/address.js";
import { size } from "./format.js";

/** The run whose question shows the files below. A review link is given a file only for such a run. */
export const AskingRun: Context<string | undefined> = createContext<string | undefined>(undefined);

interface MediaProps {
  readonly file: StoredFile;
  /** What the file is, for someone who cannot see it. */
  readonly name: string;
}

/** Shows a picture, plays a clip or a sound, or offers any other file. A picture opens at its full size. */
export function Media({ file, name, isSmall = false }: MediaProps & { isSmall?: boolean }): ReactNode {
  const source = useSource();
  const run = use(AskingRun);
  const [brokenUrl, setBrokenUrl] = useState<string>();
  // A file that failed while the server was away gets another try when it is back.
  const isCutOff = use(CutOff);
  useEffect(() => void (isCutOff || setBrokenUrl(undefined)), [isCutOff]);
  const url = source.fileUrl(file, { run, thumbnail: isSmall && kindOf(file) === "image" });
  if (url === undefined) return <p className="file">This file has gone.</p>;

  const onError = (): void => setBrokenUrl(url);
  switch (brokenUrl === url ? "broken" : kindOf(file)) {
    case "image":
      return (
        <a
          className="picture"
          href={hrefWith({ view: file.sha256 })}
          data-picture={file.sha256}
          data-run={run}
        >
          <img src={url} alt={name} loading={run ? "eager" : "lazy"} onError={onError} />
        </a>
      );
    case "video":
      return (
        // biome-ignore lint/a11y/useMediaCaption: A model's clip comes without captions.
        <video
          src={withFirstFrame(url)}
          aria-label={name}
          controls
          playsInline
          preload="metadata"
          onError={onError}
        />
      );
    case "audio":
      // biome-ignore lint/a11y/useMediaCaption: A model's sound comes without captions.
      return <audio src={url} aria-label={name} controls preload="metadata" onError={onError} />;
    default: {
      const download = source.downloadUrl(file, run);
      return (
        <p className="file">
          {brokenUrl === url && "This file cannot be shown. "}
          {file.mediaType}, {size(file.bytes)}{" "}
          {download && (
            <a href={download} download>
              Download
            </a>
          )}
        </p>
      );
    }
  }
}

/** A still view of a file, for a card that is a link itself. */
export function Thumbnail({ file, name }: MediaProps): ReactNode {
  const kind = kindOf(file);
  const url = useSource().fileUrl(file, { thumbnail: kind === "image", run: use(AskingRun) });
  if (url && kind === "image") return <img src={url} alt={name} decoding="async" />;
  if (url && kind === "video")
    return <video src={withFirstFrame(url)} aria-label={name} muted playsInline preload="metadata" />;
  return <span className="file">{url ? file.mediaType : "This file has gone."}</span>;
}

export function kindOf({ mediaType }: StoredFile): string | undefined {
  return /^(image|video|audio)\//.exec(mediaType)?.[1];
}

/** Safari draws no frame of a clip until it has been sent to a time. */
function withFirstFrame(url: string): string {
  return `${url}#t=0.001`;
}
