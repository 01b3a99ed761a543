// The look of the current screen, drawn afresh for each.

import { between, chance, int, pick, weighted } from "./random.js";

export const theme = {};

export const colour = (light = int(35, 58)) => `hsl(${int(0, 359)} ${int(55, 95)}% ${light}%)`;
export const gradient = () => `linear-gradient(${int(0, 359)}deg, ${colour()}, ${colour(int(20, 75))})`;

function palette(dark) {
  const hue = pick(int(0, 359), int(200, 220));
  const saturation = pick(0, 0, 8, int(10, 45));
  const grey = (light) => `hsl(${hue} ${saturation}% ${light}%)`;
  const accent = `hsl(${hue} ${int(55, 100)}% ${dark ? int(55, 75) : int(32, 54)}%)`;
  const [page, surface] = dark ? pick([0, 11], [7, 14], [10, 10], [13, 19]) : pick([100, 100], [95, 100], [97, 100], [93, 100], [98, 94]);
  return {
    accent,
    onAccent: dark && chance(0.5) ? "#111" : "#fff",
    tint: `hsl(${hue} 60% ${dark ? 24 : 91}%)`,
    page: grey(page),
    surface: grey(surface),
    fill: grey(dark ? int(19, 27) : int(88, 94)),
    rule: grey(dark ? int(20, 32) : int(78, 92)),
    ink: grey(dark ? int(86, 100) : int(0, 24)),
    faint: grey(dark ? int(52, 70) : int(40, 64)),
  };
}

export function chooseTheme(kits) {
  const kit = pick(...kits);
  const ios = kit === "ionic-ios" || (["plain", "bootstrap"].includes(kit) && chance(0.55));
  const dark = chance(0.27);
  const width = pick(320, 360, 360, 375, 390, 390, 393, 412, 428);
  Object.assign(theme, palette(dark), {
    kit,
    ios,
    dark,
    width,
    height: Math.round(width * (width === 320 || chance(0.18) ? 1.778 : between(2.1, 2.2))),
    font: weighted([10, ios ? "Inter" : "Roboto"], [1, "'DejaVu Sans'"], [1, "'Noto Sans CJK KR'"], [0.5, "'Roboto Condensed'"], [0.5, "'Noto Serif CJK SC'"]),
    size: pick(13, 14, 14, 15, 15, 16, 16, 17, 17),
    margin: pick(10, 12, 15, 16, 16, 16, 20, 24),
    radius: pick(0, 2, 4, 6, 8, 10, 12, 16, 24),
    icons: ios ? pick("f7", "f7", "bootstrap", "outlined") : pick("filled", "outlined", "round", "bootstrap"),
    capitals: !ios && chance(0.3),
    // Controls keep one design within a screen.
    variant: int(0, 9999),
  });
}
