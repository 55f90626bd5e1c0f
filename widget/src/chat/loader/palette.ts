type Rgb = number[];

const DEFAULT = "#2563eb";
const READABLE = 4.5;
// The least favourable surface that each theme puts brand-coloured text on.
const LIGHT_SURFACE = [236, 238, 242];
const DARK_SURFACE = [48, 52, 61];

function luminance(color: Rgb): number {
  const [r = 0, g = 0, b = 0] = color.map((v) => (v <= 10 ? v / 3294 : ((v / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

function contrast(one: Rgb, other: Rgb): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** Moves a colour towards black (0) or white (255) until it can be read on the surface. */
function readableOn(surface: Rgb, color: Rgb, towards: number): Rgb {
  while (contrast(color, surface) < READABLE) color = color.map((v) => v + (towards - v) * 0.05);
  return color;
}

/** Custom properties that keep text readable whatever colour the shop chose. */
export function palette(color: string): Record<string, string> {
  const digits = (/^#?([\da-f]{3}|[\da-f]{6})$/i.test(color) ? color : DEFAULT).replace("#", "");
  const pairs = (digits.length === 3 ? digits.replace(/./g, "$&$&") : digits).match(/../g) ?? [];
  const brand = pairs.map((pair) => parseInt(pair, 16));
  const css = (rgb: Rgb) => `rgb(${rgb.map(Math.round).join()})`;
  return {
    "--brand": css(brand),
    "--brand-wash": `rgba(${brand.join()},.08)`,
    "--on-brand": contrast(brand, [255, 255, 255]) >= READABLE ? "#fff" : "#000",
    "--accent-light": css(readableOn(LIGHT_SURFACE, brand, 0)),
    "--accent-dark": css(readableOn(DARK_SURFACE, brand, 255)),
  };
}
