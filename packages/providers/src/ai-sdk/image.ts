import { InputError, ProviderError, type RunRequest } from "@replicate-agent/core";
import { imageQuote } from "../token-prices/quote.js";
import type { Tariff } from "../token-prices/tariff.js";
import { pricedUsage, type Tokens } from "../token-prices/usage.js";
import { type Adapter, baseCall } from "./adapter.js";
import { bytesOf, type FileInput, readInput } from "./files.js";
import { FILE, inputSchema } from "./schemas.js";
import type { BaseCall, ImageModel, ImageResult } from "./spec.js";
import { showWarnings } from "./warnings.js";

type Picture = { type: "file"; mediaType: string; data: Uint8Array } | { type: "url"; url: string };

interface ImageCall extends BaseCall {
  readonly prompt: string;
  readonly n: number;
  readonly size: string | undefined;
  readonly aspectRatio: string | undefined;
  readonly seed: number | undefined;
  readonly files: readonly Picture[] | undefined;
  readonly mask: Picture | undefined;
}

/** An input that the engine has validated against the schema below. */
interface Input {
  readonly prompt: string;
  readonly image?: readonly FileInput[];
  readonly mask_url?: FileInput;
  readonly num_outputs?: number;
  readonly size?: string;
  readonly aspect_ratio?: string;
  readonly seed?: number;
}

export function imageAdapter(model: ImageModel<ImageCall>): Adapter {
  return {
    model,
    countsTokens: true,
    describe: async (tariff) => ({
      inputSchema: inputSchema("prompt", {
        prompt: { type: "string", description: "What to draw, or what to change." },
        image: { type: "array", items: FILE, description: "A picture to edit, or a list of them." },
        // A name that ends in "url" takes a file too, and leaves `image` as the only input to which a file is bound.
        mask_url: { type: "string", description: "A file or URL that marks the part to edit." },
        num_outputs: { type: "integer", minimum: 1, maximum: await mostImages(model), default: 1 },
        size: { type: "string", pattern: "^\\d+x\\d+$", description: "Such as 1024x1024." },
        aspect_ratio: { type: "string", pattern: "^[\\d.]+:[\\d.]+$", description: "Such as 16:9." },
        seed: { type: "integer" },
      }),
      outputSchema: { type: "array", items: FILE },
      outputType: "image",
      billedByOutput: true,
      quote: tariff && imageQuote(tariff),
    }),
    run: (request, tariff) => draw(model, request, tariff),
  };
}

/** More pictures than this would take several requests, of which a failed step could lose some. */
async function mostImages(model: ImageModel): Promise<number> {
  const { modelId } = model;
  const most =
    typeof model.maxImagesPerCall === "function"
      ? model.maxImagesPerCall({ modelId })
      : model.maxImagesPerCall;
  return Math.min((await most) ?? 1, Number.MAX_SAFE_INTEGER);
}

async function draw(
  model: ImageModel<ImageCall>,
  request: RunRequest,
  tariff: Tariff | undefined,
): Promise<unknown> {
  const {
    prompt,
    image = [],
    mask_url,
    num_outputs = 1,
    size,
    aspect_ratio,
    seed,
  } = request.input as unknown as Input;
  if (mask_url !== undefined && image.length === 0)
    throw new InputError('Input "mask_url" needs an "image" to edit.', { code: "missing_input" });
  const files = await Promise.all([image].flat().map((file) => pictureOf("image", file)));
  const result = await model.doGenerate({
    ...baseCall(request),
    prompt,
    n: num_outputs,
    size,
    aspectRatio: aspect_ratio,
    seed,
    files: files.length > 0 ? files : undefined,
    mask: mask_url === undefined ? undefined : await pictureOf("mask_url", mask_url),
  });
  request.reportUsage({ outputs: result.images.length, ...pricedUsage(tokensOf(result), tariff) });
  showWarnings(request, result.warnings);
  if (result.images.length === 0 && result.isRetryable === false)
    throw new ProviderError(`${request.model} declined to make a picture.`, {
      code: "declined",
      charged: true,
    });
  // The SDK gives no media type, so the store finds it from the bytes.
  return Promise.all(result.images.map((data) => request.saveFile(bytesOf(data), {})));
}

async function pictureOf(name: string, value: FileInput): Promise<Picture> {
  const content = await readInput(name, value, ["image"]);
  return content instanceof URL ? { type: "url", url: content.href } : { type: "file", ...content };
}

/** The SDK does not split the output's tokens, so if there is a picture they all count at the rate for pictures. */
function tokensOf({ images, usage, providerMetadata }: ImageResult): Tokens {
  // OpenAI's package shares the tokens of the input pictures out among the results.
  const shares = providerMetadata?.openai?.images.map((details) => Number(Object(details).imageTokens ?? 0));
  return {
    input: usage?.inputTokens,
    output: usage?.outputTokens,
    inputImage: shares?.reduce((sum, share) => sum + share, 0),
    outputImage: images.length > 0 ? usage?.outputTokens : undefined,
  };
}
