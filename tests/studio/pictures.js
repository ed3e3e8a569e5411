import { hash } from "node:crypto";
import sharp from "sharp";

/** Draws a teapot, whose shape and colours follow from `seed`, as a PNG. */
export function teapot(seed, size = 768) {
  const [a, b, c] = hash("sha256", seed, "buffer");
  const [glaze, wall] = [(a * 360) / 256, (a * 360) / 256 + 120 + b / 2].map(Math.round);
  const [width, height] = [22 + (c % 6), 16 + (b % 7)];
  const top = 72 - 2 * height;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${size}" height="${size}" viewBox="0 0 100 100">
    <radialGradient id="glaze" cx=".35" cy=".3"><stop stop-color="hsl(${glaze},60%,66%)"/><stop offset="1" stop-color="hsl(${glaze},52%,40%)"/></radialGradient>
    <rect width="100" height="100" fill="hsl(${wall},32%,84%)"/><rect y="64" width="100" height="36" fill="hsl(${wall},24%,70%)"/>
    <ellipse cx="53" cy="72" rx="${width + 5}" ry="4" opacity=".18"/>
    <g fill="none" stroke="hsl(${glaze},52%,36%)" stroke-linecap="round">
      <circle cx="${51 + width}" cy="${70 - height}" r="10" stroke-width="3.5"/>
      <path d="M${54 - width} ${76 - height}q-11 0-15-15" stroke-width="6"/>
    </g>
    <ellipse cx="50" cy="${72 - height}" rx="${width}" ry="${height}" fill="url(#glaze)"/>
    <g fill="hsl(${glaze},52%,32%)"><ellipse cx="50" cy="${top + 2}" rx="11" ry="3"/><circle cx="50" cy="${top - 3}" r="2.8"/></g>
  </svg>`;
  return sharp(Buffer.from(svg)).png().toBuffer();
}
