import type { Media } from "../ffmpeg/media.js";
import { badFile } from "../files.js";

/**
 * The stretch of a joined result that begins with one file. It leaves out what has already faded in during the piece
 * before, and it ends by fading into the next file. A piece thus reads at most two files, however many are joined.
 */
export interface Piece<Source extends Media = Media> {
  readonly source: Source;
  /** Where the piece begins and ends in its source. */
  readonly from: number;
  readonly to: number;
  /** Where the beginning of its source lies in the result. */
  readonly offset: number;
  readonly fade?: { readonly into: Source; readonly seconds: number };
}

export function timeline<Source extends Media>(
  sources: readonly Source[],
  lengthOf: (source: Source) => number,
  crossfade: number,
): Piece<Source>[] {
  let offset = 0;
  return sources
    .map((source, at) => {
      const into = crossfade > 0 ? sources[at + 1] : undefined;
      const piece = { source, from: at > 0 ? crossfade : 0, to: lengthOf(source), offset };
      if (lengthOfPiece(piece) < (into ? crossfade : 0) - 1e-6)
        throw badFile(
          source.file,
          `is ${piece.to.toFixed(2)} s long, which is too short to crossfade for ${crossfade.toFixed(2)} s${into && at > 0 ? " at both ends" : ""}`,
        );
      offset += piece.to - crossfade;
      return into ? { ...piece, fade: { into, seconds: crossfade } } : piece;
    })
    .filter((piece) => lengthOfPiece(piece) > 1e-6);
}

export function lengthOfPiece({ from, to }: Pick<Piece, "from" | "to">): number {
  return to - from;
}

export function sourcesOf<Source extends Media>({ source, fade }: Piece<Source>): Source[] {
  return fade ? [source, fade.into] : [source];
}

/** Whether all these streams exist, and can follow each other without being encoded again. */
export function areAlike(streams: readonly ({ readonly signature: string } | undefined)[]): boolean {
  return streams.every((stream) => stream !== undefined && stream.signature === streams[0]?.signature);
}
