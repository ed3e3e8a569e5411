import { readFileSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { colourOf, workshop } from "./support.js";

const plain = (width: number, height: number, background: string, channels: 3 | 4 = 3) =>
  sharp({ create: { width, height, channels, background } });

async function look({ path }) {
  const { data, info } = await sharp(path).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const colourAt = (x: number, y: number) => {
    const pixel = [...data.subarray(4 * (y * width + x)).subarray(0, 4)];
    return pixel[3] === 0 ? "clear" : colourOf(pixel);
  };
  const pointsOf = (colour: string) =>
    Array.from({ length: width * height }, (_, n) => [n % width, Math.floor(n / width)]).filter(
      ([x, y]) => colourAt(x, y) === colour,
    );
  return { size: [width, height], colourAt, pointsOf };
}

describe("image.resize", () => {
  it.each([
    [{ width: 50, height: 50 }, [50, 50], "white"],
    [{ width: 50, height: 50, fit: "contain", background: "blue" }, [50, 50], "blue"],
    [{ width: 50, height: 50, fit: "cover" }, [50, 50], "red"],
    [{ width: 50, height: 50, fit: "inside" }, [50, 25], "red"],
    [{ height: 20 }, [40, 20], "red"],
  ])("with %j", async (options, size, corner) => {
    const { use, at } = await workshop();
    await plain(200, 100, "red").toFile(at("a.png"));
    const picture = await look(await use("image.resize", { file: at("a.png"), ...options }));
    expect([
      picture.size,
      picture.colourAt(0, 0),
      picture.colourAt(size[0] / 2, 12 + (size[1] >> 2)),
    ]).toEqual([size, corner, "red"]);
  });

  it("keeps a cut-out clear, and puts it on white as a JPEG", async () => {
    const { use, at } = await workshop();
    await plain(20, 20, "red", 4).extend({ left: 20, background: "transparent" }).toFile(at("a.png"));
    const seen = [];
    for (const options of [{}, { format: "jpg" }, { background: "blue" }]) {
      const file = await use("image.resize", { file: at("a.png"), width: 40, height: 40, ...options });
      const { colourAt } = await look(file);
      seen.push([file.mediaType, colourAt(2, 2), colourAt(2, 20), colourAt(32, 20)]);
    }
    expect(seen).toEqual([
      ["image/png", "clear", "clear", "red"],
      ["image/jpeg", "white", "white", "red"],
      ["image/png", "blue", "blue", "red"],
    ]);
  });

  it("turns a photo upright, and removes where it was taken", async () => {
    const { use, at } = await workshop();
    await plain(40, 40, "red")
      .extend({ right: 40, background: "blue" })
      .withMetadata({ orientation: 6 })
      .withExifMerge({ IFD3: { GPSLatitudeRef: "N", GPSLatitude: "51/1 30/1 0/1" } })
      .toFile(at("a.jpg"));
    expect((await sharp(at("a.jpg")).metadata()).exif).toBeDefined();
    const file = await use("image.resize", { file: at("a.jpg"), width: 20 });
    const { size, colourAt } = await look(file);
    expect([size, colourAt(10, 5), colourAt(10, 35)]).toEqual([[20, 40], "red", "blue"]);
    expect((await sharp(file.path).metadata()).exif).toBeUndefined();
  });

  it("lets an SVG include no other file", async () => {
    const { use, at } = await workshop();
    await plain(9, 9, "red").toFile(at("private.png"));
    const { path } = await use("image.resize", { file: at("private.png"), width: 9 });
    const images = [at("private.png"), `../${path.split("/").slice(-2).join("/")}`].map(
      (href) => `<image href="${href}" width="9" height="9"/>`,
    );
    writeFileSync(
      at("a.svg"),
      `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">${images.join("")}</svg>`,
    );
    expect((await look(await use("image.resize", { file: at("a.svg"), width: 9 }))).pointsOf("red")).toEqual(
      [],
    );
  });

  it("refuses what is too large, damaged or no picture, by its name", async () => {
    const { refusal, at } = await workshop({ files: { "notes.png": "words", "empty.png": "" } });
    const huge = await plain(1, 1, "red").png().toBuffer();
    for (const offset of [16, 20]) huge.writeUInt32BE(30_000, offset);
    huge.writeUInt32BE(crc32(huge.subarray(12, 29)), 29);
    writeFileSync(at("huge.png"), huge);
    await sharp({ create: { width: 200, height: 200, channels: 3, noise: { type: "gaussian" } } }).toFile(
      at("whole.jpg"),
    );
    writeFileSync(at("half.jpg"), readFileSync(at("whole.jpg")).subarray(0, 5000));
    await plain(1, 2000, "red").toFile(at("thin.png"));

    for (const [name, problem] of [
      ["huge.png", "is 30000 by 30000 pixels, and the limit is 120 million pixels."],
      ["notes.png", "is damaged, or is not a picture."],
      ["empty.png", "is empty."],
      ["half.jpg", "is damaged or cut short."],
      ["thin.png", "would have more than 120 million pixels at that size."],
    ])
      expect(await refusal("image.resize", { file: at(name), width: 1000 })).toContain(
        `${at(name)} ${problem}`,
      );
    expect(await refusal("image.resize", { file: at("whole.jpg"), background: "whit" })).toContain(
      '"whit" is not a colour',
    );
    expect(await refusal("image.resize", { file: at("whole.jpg") })).toContain(
      "image.resize needs width or height",
    );
  });
});

describe("image.overlay", () => {
  it("places a picture, and makes it fit", async () => {
    const { use, at } = await workshop();
    await plain(100, 100, "blue").toFile(at("a.png"));
    await plain(10, 10, "red").toFile(at("small.png"));
    await plain(400, 200, "red").toFile(at("large.png"));
    const boxOf = async (image, options) => {
      const points = (
        await look(await use("image.overlay", { file: at("a.png"), image: at(image), ...options }))
      ).pointsOf("red");
      return [points[0], points.at(-1)];
    };
    expect(await boxOf("small.png", { position: "bottom-right" })).toEqual([
      [87, 87],
      [96, 96],
    ]);
    expect(await boxOf("small.png", { scale: 0.5 })).toEqual([
      [25, 25],
      [74, 74],
    ]);
    expect(await boxOf("large.png", {})).toEqual([
      [0, 25],
      [99, 74],
    ]);
  });

  it("draws markup as text, and a long text in smaller letters", async () => {
    const { use, at } = await workshop();
    await plain(400, 400, "blue").toFile(at("a.png"));
    const lettersOf = async (text, position?) =>
      (await look(await use("image.overlay", { file: at("a.png"), text, position }))).pointsOf("white");

    const sale = await lettersOf("Sale");
    expect(sale[0][1]).toBeGreaterThan(340);
    expect((await lettersOf("Sale", "top-left")).at(-1)[1]).toBeLessThan(60);
    expect((await lettersOf("<s>Sale</s>")).length).toBeGreaterThan(1.4 * sale.length);
    expect((await lettersOf('Tom & "Jo\'s" <span {x}\u0007 \\n')).length).toBeGreaterThan(sale.length);
    expect((await lettersOf("Many words. ".repeat(80))).length).toBeGreaterThan(sale.length);
    expect(await lettersOf(" ")).toEqual([]);
  });
});
