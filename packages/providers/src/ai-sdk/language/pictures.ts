import { cannotFetch, type FileInput, readInput } from "../files.js";
import type { LanguageModel, MessagePart } from "../spec.js";

/** A file goes inline. A URL is left for the service to fetch, if the model says that it can. */
export async function picturePart(model: LanguageModel, image: FileInput): Promise<MessagePart> {
  const content = await readInput("image", image, ["image"]);
  const isWrapped = model.specificationVersion === "v4";
  if (!(content instanceof URL)) {
    const { mediaType, data } = content;
    return { type: "file", mediaType, data: isWrapped ? { type: "data", data } : data };
  }
  const mediaType = mediaTypeOf(content);
  if (!(await fetchesItself(model, content, mediaType))) throw cannotFetch("image", model.modelId);
  return { type: "file", mediaType, data: isWrapped ? { type: "url", url: content } : content };
}

function mediaTypeOf({ pathname }: URL): string {
  const [, extension = "*"] = /\.(png|jpe?g|webp|gif)$/.exec(pathname.toLowerCase()) ?? [];
  return `image/${extension === "jpg" ? "jpeg" : extension}`;
}

async function fetchesItself(model: LanguageModel, url: URL, mediaType: string): Promise<boolean> {
  return Object.entries(await model.supportedUrls).some(
    ([type, patterns]) =>
      ["*", "*/*", "image/*", mediaType].includes(type) &&
      patterns.some((pattern) => pattern.test(url.href.toLowerCase())),
  );
}
