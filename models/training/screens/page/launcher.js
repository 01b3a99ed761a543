// Home screens and the passcode pad.

import { badge, statusBar, systemFoot } from "./bars.js";
import { searchField } from "./controls.js";
import { across, artwork, box, caption, centred, down, emoji, glyph, link, photo, spacer, square, text, widget } from "./elements.js";
import { between, chance, int, pick, times, weighted } from "./random.js";
import { colour, gradient, theme } from "./theme.js";
import * as words from "./words.js";

function wallpaper() {
  const blobs = () => times(int(3, 9), () => `radial-gradient(circle at ${int(0, 100)}% ${int(0, 100)}%, ${colour(int(30, 70))} ${int(20, 130)}px, transparent ${pick(0, 160)}px)`).join(",");
  const wedges = () => `conic-gradient(from ${int(0, 359)}deg at ${int(0, 100)}% ${int(0, 100)}%, ${colour(65)}, ${colour()} 30%, #000 30%, ${colour(25)})`;
  return pick(photo("wallpaper"), photo("wallpaper"), `background:${gradient()};`, `background:${blobs()},${gradient()};`, `background:${wedges()};`, `background:${colour(int(0, 25))};`);
}

function appIcon(side, corners) {
  const plate = (fill, face) => centred(`${square(side)}border-radius:${corners}%;overflow:hidden;flex-wrap:wrap;gap:3px;align-content:center;background:${fill}`, face);
  const initials = () => box(`font-size:${side * between(0.3, 0.6)}px;font-weight:800;color:#fff;white-space:nowrap`, words.label().slice(0, int(1, 2)), "data-icon");
  const face = weighted(
    [4, () => plate(pick(colour(), gradient(), "#111"), glyph(null, side * between(0.5, 0.8), "color:#fff"))],
    [2, () => plate("#fff", glyph(null, side * between(0.55, 0.85), `color:${colour()}`))],
    [3, () => plate(pick("#fff", colour(), "#111"), emoji(side * between(0.55, 0.9)))],
    [1.5, () => plate(colour(), initials())],
    [1.5, () => artwork(side, side, `border-radius:${corners}%;`)],
    [1.2, () => plate(pick("#fff5", "#8886"), times(int(3, 9), () => box(`${square(side * 0.23)}border-radius:3px;background:${gradient()}`)))],
  )();
  return box("position:relative", [face, chance(0.1) && badge()], "data-solid");
}

export function launcher() {
  const columns = theme.ios ? 4 : pick(4, 5);
  const [side, corners] = [(theme.width / columns) * between(0.6, 0.76), theme.ios ? 23 : pick(50, 50, 30, 15)];
  const [pitch, type] = [side + int(26, 44), int(11, 13)];
  const labelled = (kind) => widget(kind, { fit: "ink", tappable: true, disabled: false });
  const app = () => down(`align-items:center;gap:5px;height:${pitch}px`, [appIcon(side, corners), caption(pick(words.label, words.label, words.title)(), `font-size:${type}px`)], labelled("text_button"));
  const [places, gaps] = [columns * Math.floor((theme.height - 230) / pitch), pick(0, 0, 0.3)];
  const grid = box(`display:grid;grid-template-columns:repeat(${columns},minmax(0,1fr));padding:${int(6, 30)}px ${int(4, 16)}px 0`, times(int(3, places), () => (chance(gaps) ? box("") : app())));
  const dock = across(`flex:none;justify-content:space-evenly;padding:15px 0;${theme.ios ? `background:${pick("#fff5", "#0004")};${pick("", "margin:0 10px;border-radius:30px")}` : ""}`, times(columns, () => box("", appIcon(side, corners), labelled("icon_button"))));
  const dots = centred("gap:8px;height:26px", times(int(0, 4), () => box(`${square(7)}border-radius:50%;background:#fff9`)));
  return down(`height:100%;color:#fff;${wallpaper()}`, [statusBar(), grid, spacer, dots, dock, !theme.ios && chance(0.4) && across("padding:0 20px 6px", searchField()), systemFoot()]);
}

export function passcode() {
  const [side, look] = [int(62, 78), pick("background:#fff3;", "border:1px solid #fffa;", "background:#0005;")];
  const key = (digit) => centred(`${square(side)}border-radius:50%;font-size:32px;${look}`, caption(digit), widget("text_button", { tappable: true, disabled: false }));
  const pad = ["123", "456", "789", "0"].map((row) => centred("gap:24px", [...row].map(key)));
  const dots = centred("gap:20px;margin-bottom:20px", times(pick(4, 6), () => box(`${square(12)}border-radius:50%;border:1px solid #fff`)));
  const foot = across("justify-content:space-around;height:60px", times(2, () => link(words.label(), "")));
  return down(`height:100%;gap:14px;color:#fff;${wallpaper()}`, [statusBar(), spacer, centred("", text(words.title(), "font-size:20px;")), dots, pad, spacer, foot]);
}
