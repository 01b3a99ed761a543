// The smallest parts, as HTML. Attributes tell measure.js what to label:
//   data-widget  its class; data-fit="ink" boxes what is drawn, data-part a part in the shadow DOM
//   data-region  Row, Card, Modal, Keyboard, UpperTaskBar or SystemButtons
//   data-tappable, data-checked, data-disabled

import { chance, int, pick } from "./random.js";
import { colour, gradient, theme } from "./theme.js";

const fetched = async (path) => (await fetch(path)).json();
const pictureCounts = await fetched("../pictures/counts.json");
const bootstrapIcons = await fetched("../node_modules/bootstrap-icons/font/bootstrap-icons.json");
const materialNames = Object.keys(await fetched("../node_modules/material-icons/_data/versions.json"));
const f7Listing = await (await fetch("../node_modules/framework7-icons/svg/")).text();
const f7Names = [...f7Listing.matchAll(/href="(\w+)\.svg"/g)].map((match) => match[1]);

const ICON_FONTS = {
  f7: "framework7-icons/fonts/Framework7Icons-Regular",
  bootstrap: "bootstrap-icons/font/fonts/bootstrap-icons",
  filled: "material-icons/iconfont/material-icons",
  outlined: "material-icons/iconfont/material-icons-outlined",
  round: "material-icons/iconfont/material-icons-round",
};
for (const [name, path] of Object.entries(ICON_FONTS)) {
  document.fonts.add(await new FontFace(`icons-${name}`, `url(../node_modules/${path}.woff2)`).load());
}

// Each common icon's name in Framework7's, Bootstrap's and Material's fonts.
const COMMON = {
  back: ["chevron_left", "chevron-left", "arrow_back"],
  next: ["chevron_right", "chevron-right", "chevron_right"],
  down: ["chevron_down", "chevron-down", "arrow_drop_down"],
  close: ["xmark", "x-lg", "close"],
  menu: ["bars", "list", "menu"],
  more: ["ellipsis", "three-dots-vertical", "more_vert"],
  search: ["search", "search", "search"],
  plus: ["plus", "plus-lg", "add"],
  minus: ["minus", "dash-lg", "remove"],
  tick: ["checkmark_alt", "check-lg", "check"],
  heart: ["heart", "heart", "favorite_border"],
  cart: ["cart", "cart", "shopping_cart"],
  home: ["house", "house", "home"],
  person: ["person", "person", "person"],
  bell: ["bell", "bell", "notifications"],
  gear: ["gear", "gear", "settings"],
  play: ["play_fill", "play-fill", "play_arrow"],
  shift: ["shift", "shift", "upgrade"],
  erase: ["delete_left", "backspace", "backspace"],
  globe: ["globe", "globe", "language"],
  mic: ["mic", "mic", "mic"],
  wifi: ["wifi", "wifi", "wifi"],
  battery: ["battery_100", "battery-full", "battery_full"],
};

function glyphOf(name) {
  const family = { f7: 0, bootstrap: 1 }[theme.icons] ?? 2;
  const all = [f7Names, Object.keys(bootstrapIcons), materialNames][family];
  const usual = name ?? (chance(0.3) && pick("search", "heart", "cart", "home", "person", "bell", "gear", "more", "plus"));
  const own = usual ? COMMON[usual][family] : pick(...all);
  return family === 1 ? String.fromCodePoint(bootstrapIcons[own]) : own;
}

const joined = (children) => [children].flat(9).filter(Boolean).join("");
export const box = (style, children = "", attributes = "") => `<div style="${style}" ${attributes}>${joined(children)}</div>`;
export const across = (style, children, attributes) => box(`display:flex;align-items:center;${style}`, children, attributes);
export const down = (style, children, attributes) => box(`display:flex;flex-direction:column;${style}`, children, attributes);
export const centred = (style, children, attributes) => across(`justify-content:center;flex:none;${style}`, children, attributes);
export const spacer = box("flex:1");
export const region = (name) => `data-region="${name}"`;
export const widget = (name, states = {}) =>
  `data-widget="${name}" ` + Object.entries(states).map(([state, on]) => `data-${state}="${on}"`).join(" ");

export const ONE_LINE = "white-space:nowrap;overflow:hidden;text-overflow:ellipsis;min-width:0;max-width:100%;";
export const square = (side) => `width:${side}px;height:${side}px;flex:none;`;
export const small = () => `font-size:${theme.size - 2 - (theme.variant % 2)}px;color:${theme.faint};`;
export const shadow = () => `box-shadow:0 ${int(1, 3)}px ${int(2, 10)}px rgb(0 0 0 / ${int(12, 35)}%);`;

/** Words that are part of a larger widget. */
export const caption = (words, style = "") => box(ONE_LINE + style, words);
export const prose = (words, style = "") => box(style, words, widget("text", { fit: "ink", tappable: false }));
export const text = (words, style = "") => prose(words, ONE_LINE + style);
export const link = (words, style = `color:${theme.accent};`) => box(ONE_LINE + style, words, widget("text", { fit: "ink", tappable: true }));

/** An icon that is part of a larger widget. Without a name, any icon. */
export const glyph = (name, size = 24, style = "") =>
  box(`font:${size}px/1 icons-${theme.icons};text-transform:none;letter-spacing:0;white-space:nowrap;${square(size)}${style}`, glyphOf(name), "data-icon");
export const icon = (name, size, style, tappable = true) => box("flex:none", glyph(name, size, style), widget("icon_button", { fit: "ink", tappable }));
export const ornament = (name, size, style) => icon(name, size, style, false);
export const iconOnPlate = (name, side, style, tappable = true) =>
  centred(square(side) + style, glyph(name, Math.round(side * 0.58)), widget("icon_button", { tappable }));

export function emoji(size) {
  const [first, last] = pick([0x1f345, 0x1f37f], [0x1f400, 0x1f43e], [0x1f451, 0x1f462], [0x1f4ba, 0x1f4e6], [0x1f680, 0x1f6a4]);
  return box(`font:${size}px/1 'Noto Color Emoji'`, String.fromCodePoint(int(first, last)), "data-icon");
}

export function photo(group = pick("picture", "picture", "picture", "wallpaper")) {
  const turned = group === "wallpaper" ? `${int(0, 100)}% ${int(0, 100)}%` : "center";
  return `background:url(../pictures/${group}_${int(0, pictureCounts[group] - 1)}.jpg) ${turned}/cover;`;
}

/** A photograph, a product on a backdrop, or artwork. */
export function artwork(width, height, style = "", attributes = "") {
  const size = `width:${width}px;height:${height}px;overflow:hidden;${style}`;
  if (chance(0.62)) return centred(size + photo(), "", attributes);
  const subject = chance(0.75) ? emoji(Math.min(width, height) * 0.68) : glyph(null, Math.min(width, height) * 0.5, "color:#fff");
  return centred(`${size}background:${pick(gradient(), colour(82), colour(), theme.fill)};`, subject, attributes);
}

export const picture = (width, height, style) => artwork(width, height, style, widget("image"));
