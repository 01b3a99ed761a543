// The fixed bars of the system and of the app.

import { button, searchField } from "./controls.js";
import { across, box, caption, centred, down, glyph, icon, iconOnPlate, link, region, spacer, square, text, widget } from "./elements.js";
import { chance, int, pick, times, weighted } from "./random.js";
import { theme } from "./theme.js";
import * as words from "./words.js";

const isTall = () => theme.height > 2 * theme.width;

export function statusBar() {
  const height = isTall() ? (theme.ios ? int(44, 54) : int(26, 42)) : int(20, 24);
  const clock = caption(words.time(), `font-size:${height > 40 ? 16 : 13}px;font-weight:600`);
  const cutOut = isTall() && chance(0.6) && box(`position:absolute;left:50%;translate:-50%;background:#000;${theme.ios ? pick("top:11px;width:120px;height:34px;border-radius:20px", "top:0;width:165px;height:32px;border-radius:0 0 20px 20px") : `${square(16)}border-radius:50%`}`);
  const start = theme.ios && !isTall() ? [caption(words.label(), "font-size:12px"), glyph("wifi", 13), spacer, clock] : [clock, times(int(0, 3), () => glyph(null, 13))];
  return across(`flex:none;position:relative;gap:5px;height:${height}px;padding:0 ${isTall() ? 24 : 6}px`, [start, cutOut, spacer, glyph(null, 14), glyph("wifi", 15), glyph("battery", 19)], region("UpperTaskBar"));
}

/** The home indicator, or Android's three buttons. */
export function systemFoot() {
  if (!theme.ios && chance(0.5)) {
    const shapes = pick(["◁", "○", "□"], ["◀", "●", "■"], ["|||", "○", "‹"]).map((shape) => box("font:18px 'DejaVu Sans'", shape));
    return across(`flex:none;height:${int(40, 48)}px;justify-content:space-evenly;gap:30px;${pick("background:#000;color:#ddd", `color:${theme.faint}`)}`, shapes, region("SystemButtons"));
  }
  return isTall() && centred(`height:${theme.ios ? 30 : 20}px`, box(`width:${theme.ios ? 134 : 100}px;height:4px;border-radius:3px;background:${theme.ink}`));
}

export function topBar() {
  const coloured = chance(0.3);
  const tone = `color:${coloured ? "inherit" : pick(theme.accent, theme.ink)};`;
  const size = pick(20, 22, 24, 26);
  const tool = (name) => icon(name, size, tone);
  const word = () => link(words.label(), tone);
  const start = weighted([5, () => tool("back")], [theme.ios ? 4 : 0.5, () => across("gap:1px;min-width:0", [tool("back"), word()])], [2, () => tool("menu")], [1, () => tool("close")], [1, word], [2.5, () => ""], [0.6, () => iconOnPlate("back", 36, "border-radius:99px;background:#8883;")])();
  const end = weighted([3, () => ""], [5, () => times(int(1, 3), () => tool(pick(null, null, "more", "search")))], [2.5, word], [0.5, () => button("height:30px;min-height:0;")])();
  const title = text(words.title(), `font-size:${int(16, 21)}px;font-weight:${pick(500, 600, 700)};`);
  const side = (content, where) => across(`flex:1 0 0;gap:18px;justify-content:${where}`, content);
  const parts = chance(0.13) ? [start, searchField(), end] : theme.ios || chance(0.2) ? [side(start, "start"), title, side(end, "end")] : [start, title, spacer, end];
  const look = coloured ? `background:${pick(theme.accent, theme.accent, "#222")};color:#fff;` : pick("", `background:${theme.surface};border-bottom:1px solid ${theme.rule};`);
  const large = chance(0.13) && text(words.label(), `font-size:${int(26, 34)}px;font-weight:700;margin:0 16px 8px;`);
  return box(`flex:none;${look}`, [statusBar(), chance(0.93) && across(`height:${theme.ios ? 44 : pick(48, 56, 64)}px;gap:18px;padding:0 ${int(8, 16)}px`, parts), large]);
}

function tabBar() {
  const [count, named, pill, size, type] = [int(3, 5), chance(0.82), !theme.ios && chance(0.4), int(21, 27), int(10, 12)];
  const chosen = int(0, count - 1);
  const tab = (index) => {
    const tone = `color:${index === chosen ? theme.accent : theme.faint};`;
    if (!named) return centred("flex:1", icon(null, size, tone));
    const face = centred(`position:relative;${pill ? `width:60px;height:30px;border-radius:16px;${index === chosen ? `background:${theme.tint}` : ""}` : ""}`, [glyph(null, size), chance(0.08) && badge()]);
    return down(`flex:1;min-width:0;align-items:center;gap:3px;${tone}`, [face, caption(words.label(), `font-size:${type}px`)], widget("text_button", { fit: "ink", tappable: true, disabled: false }));
  };
  return across(`height:${pill ? 72 : int(49, 58)}px`, times(count, tab));
}

export const badge = () => centred(`position:absolute;top:-6px;right:-8px;min-width:18px;height:18px;padding:0 4px;border-radius:10px;background:#f33;color:#fff;font-size:12px`, `${int(1, 120)}`, "data-unlabelled");

export function bottomBar() {
  const bar = (children, style = "") => across(`min-height:48px;gap:14px;padding:6px ${theme.margin}px;${style}`, children);
  const make = weighted(
    [9, () => ""],
    [9, tabBar],
    [2, () => bar([chance(0.4) && icon(), times(int(1, 2), () => button("flex:1;min-width:0;"))])],
    [1, () => bar([icon(), searchField(), icon()])],
    [3, () => bar(times(int(2, 4), pick(() => icon(null, 24, `color:${theme.accent}`), () => link(words.label()))), "justify-content:space-between")],
  );
  const content = make();
  return content && box(`flex:none;background:${theme.surface};border-top:1px solid ${theme.rule}`, content);
}
