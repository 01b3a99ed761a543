// What a page's scrolling body is made of.

import { button, chip, field, searchField, slider, stepper, toggle } from "./controls.js";
import { across, artwork, box, caption, centred, down, emoji, glyph, icon, iconOnPlate, link, ornament, photo, picture, prose, region, shadow, small, spacer, square, text, widget } from "./elements.js";
import { cellForm, choiceList, menuList, settingList, table } from "./lists.js";
import { between, chance, int, pick, times, weighted } from "./random.js";
import { colour, gradient, theme } from "./theme.js";
import * as words from "./words.js";

const padded = (style, children) => down(`padding:0 ${theme.margin}px;${style}`, children);
const inner = () => theme.width - 2 * theme.margin;
const corners = () => `border-radius:${Math.min(theme.radius, 16)}px;`;
const bold = (extra) => `font-size:${theme.size + extra}px;font-weight:${pick(500, 600, 700)};`;
const cardLook = () => `background:${theme.surface};overflow:hidden;${corners()}${pick(shadow(), `border:1px solid ${theme.rule};`, `background:${theme.fill};`)}`;
const heading = () => across(`padding:4px ${theme.margin}px;gap:6px`, [text(words.title(), bold(int(1, 6))), spacer, chance(0.5) && link(words.label(), `font-size:13px;flex:none;color:${pick(theme.accent, theme.faint)};`), chance(0.2) && icon("next", 16)]);
const captioned = (kind, on) => across("gap:9px;min-width:0", [toggle(kind, on), text(pick(words.label, words.title)())]);

export function form() {
  const choices = (kind) => box(`display:flex;gap:14px;${pick("flex-direction:column", "flex-wrap:wrap")}`, times(int(2, 4), (index) => captioned(kind, index === 1)));
  const part = () => weighted([7, () => across("", field())], [1, () => across("gap:12px;align-items:start", [field(), field()])], [1.5, () => captioned("checkbox")], [1.5, () => choices(pick("radio", "radio", "checkbox"))], [1, () => across("", [text(words.title()), spacer, toggle("switch")])])();
  return padded(`gap:${int(10, 22)}px`, [times(int(2, 5), part), chance(0.7) && button(), chance(0.4) && centred("", link(words.label(), `color:${theme.accent};${pick("", "text-decoration:underline;")}`))]);
}

export function sliders() {
  const ends = pick(() => "", () => ornament(null, 20, `color:${theme.faint}`), () => text(`${int(0, 100)}`, "flex:none;"));
  const one = () => down("gap:8px", [chance(0.7) && across("", [text(words.label()), spacer, chance(0.5) && text(words.value(), small())]), across("gap:16px", [ends(), slider(), ends()])]);
  return padded(`gap:${int(12, 26)}px`, times(int(1, 4), one));
}

function buttons() {
  const layouts = [() => across("gap:10px", times(2, () => button("flex:1;min-width:0;"))), () => across("gap:8px;flex-wrap:wrap", times(int(1, 5), () => button())), () => times(int(1, 4), () => button())];
  return padded("gap:12px", pick(...layouts)());
}

function tiles() {
  const [columns, gap, scrolls, framed] = [pick(2, 2, 3), int(4, 14), chance(0.4), chance(0.45)];
  const width = (inner() - gap * (columns - 1)) / (columns + (scrolls ? between(0.1, 0.5) : 0));
  const [height, look, lines, liked] = [width * between(0.65, 1.3), framed ? cardLook() : "", int(1, 3), chance(0.3)];
  const [name, size] = [pick(text, prose), `font-size:${theme.size - int(1, 3)}px;`];
  const details = () => [name(words.title()), lines > 2 && text(words.title(), `font-size:11px;color:${theme.faint};`), lines > 1 && across("gap:5px", [text(words.price(), "font-weight:700;"), spacer, liked && icon("heart", 16)])];
  const tile = () => down(`width:${width}px;flex:none;${size}${look}`, [picture(width, height, framed ? "" : corners()), down(`gap:3px;padding:7px ${framed ? 8 : 0}px`, details())], region("Card"));
  return [chance(0.6) && heading(), box(`display:flex;gap:${gap}px;padding-left:${theme.margin}px;${scrolls ? "" : "flex-wrap:wrap"}`, times(scrolls ? 4 : columns * int(1, 3), tile))];
}

export const actions = () => across("gap:22px", [times(int(2, 4), () => across("gap:5px", [icon(null, 21), chance(0.4) && text(`${int(1, 999)}`, small())])), spacer, chance(0.5) && icon(null, 21)]);

function cards() {
  const [look, cover, footer] = [cardLook(), chance(0.5) && int(90, 200), pick(actions, () => "", () => "", () => across("gap:22px", times(2, () => link(words.label()))), () => across("", [text(words.price(), bold(1)), spacer, button()]))];
  const card = () => box(look, [cover && picture(inner(), cover), down("padding:14px;gap:7px", [text(words.title(), bold(2)), chance(0.5) && text(words.value(), small()), chance(0.7) && prose(words.sentence(), small()), footer()])], region("Card"));
  return padded("gap:12px", times(int(1, 3), card));
}

function figures() {
  const [look, columns] = [cardLook(), pick(1, 2, 2, 3)];
  const bars = () => across("align-items:end;gap:4px;height:50px", times(9, () => box(`flex:1;height:${int(10, 100)}%;background:${theme.accent}`)));
  const progress = () => box(`height:5px;border-radius:3px;background:linear-gradient(90deg, ${theme.accent} ${int(5, 95)}%, ${theme.rule} 0)`);
  const extra = pick(bars, progress, () => "");
  const figure = () => down(`padding:12px;gap:6px;${look}`, [text(words.label(), small()), text(words.price(), bold(7)), extra()], region("Card"));
  return box(`display:grid;grid-template-columns:repeat(${columns},minmax(0,1fr));gap:10px;padding:0 ${theme.margin}px`, times(columns * int(1, 2), figure));
}

function shortcuts() {
  const [columns, side, round, ruled] = [pick(3, 4, 4, 5), int(34, 54), pick(99, 14), chance(0.2)];
  const face = pick(() => glyph(null, 28, `color:${theme.accent}`), () => emoji(side * 0.7), () => artwork(side, side, `border-radius:${round}px;`, "data-solid"), () => centred(`${square(side)}border-radius:${round}px;background:${colour()};color:#fff`, glyph(), "data-solid"));
  const one = () => down(`align-items:center;gap:6px;padding:${ruled ? 18 : 7}px 2px;${ruled ? `outline:1px solid ${theme.rule}` : ""}`, [face(), caption(words.label(), "font-size:12px")], widget("text_button", { fit: "ink", tappable: true, disabled: false }));
  return box(`display:grid;grid-template-columns:repeat(${columns},minmax(0,1fr))`, times(columns * int(1, 3), one));
}

function banner() {
  const [inset, height] = [chance(0.5), int(90, 300)];
  const size = `width:${inset ? inner() : theme.width}px;height:${height}px;margin:auto;${inset ? corners() : ""}`;
  if (chance(0.5)) return picture(inset ? inner() : theme.width, height, size);
  return down(`${size}${chance(0.6) ? photo("wallpaper") : `background:${gradient()};`}color:#fff;padding:18px;gap:5px;justify-content:${pick("end", "center")}`, [text(words.title(), bold(int(3, 12))), text(words.sentence(), "font-size:13px;")], widget("image"));
}

function chat() {
  const bubble = (mine) => box(`max-width:72%;align-self:${mine ? "end" : "start"};padding:8px 12px;border-radius:16px;${mine ? `background:${theme.accent};color:${theme.onAccent}` : `background:${theme.fill}`}`, prose(pick(words.sentence, words.title)()));
  return padded("gap:8px", times(int(2, 7), () => bubble(chance(0.5))));
}

export function calendar() {
  const [first, height, ruled] = [int(0, 6), int(32, 50), pick("", `border-top:1px solid ${theme.rule}`)];
  const day = (cell) => link(`${((cell - first + 30) % 30) + 1}`, cell < first || cell - first >= 30 ? "opacity:.35;" : "");
  const days = times(35, (cell) => centred(`height:${height}px;${ruled}`, day(cell)));
  return padded("", [across("justify-content:space-between;height:40px", [icon("back", 18), text(words.title(), bold(0)), icon("next", 18)]), box("display:grid;grid-template-columns:repeat(7,1fr)", days)]);
}

export function tabs() {
  const [count, spread, size] = [int(2, 5), chance(0.65), theme.size - int(0, 2)];
  const chosen = int(0, count - 1);
  const tab = (index) => centred(`height:44px;min-width:0;${spread ? "flex:1;padding:0 5px;" : "margin-left:18px;"}border-bottom:2px solid ${index === chosen ? theme.accent : "transparent"}`, link(words.label(), `font-size:${size}px;${index === chosen ? "font-weight:600;" : "opacity:.65;"}`));
  return across(`flex:none;border-bottom:1px solid ${theme.rule}`, times(count, tab));
}

export function segments() {
  const [count, outlined] = [int(2, 4), chance(0.5)];
  const chosen = int(0, count - 1);
  const look = (index) => (outlined ? `outline:1px solid ${theme.accent};${index === chosen ? `background:${theme.accent};color:${theme.onAccent}` : `color:${theme.accent}`}` : index === chosen ? `background:${theme.surface};border-radius:7px;${shadow()}` : "");
  const segment = (index) => centred(`flex:1;min-width:0;height:30px;padding:0 4px;font-size:13px;${look(index)}`, caption(words.label()), widget("text_button", { tappable: true, disabled: false }));
  return across(`margin:4px ${theme.margin}px;${outlined ? "" : `background:${theme.fill};padding:2px;border-radius:9px`}`, times(count, segment));
}

/** The wheels of a date or option picker. */
export function wheels() {
  const wheel = (make) => down("align-items:center;min-width:0", times(5, (place) => centred("height:36px;max-width:100%", link(make(), `font-size:${20 - Math.abs(place - 2)}px;opacity:${1 - 0.3 * Math.abs(place - 2)};`))));
  const band = `linear-gradient(transparent 72px, ${theme.rule} 0 73px, transparent 0 107px, ${theme.rule} 0 108px, transparent 0)`;
  return centred(`gap:30px;background:${band}`, times(int(1, 4), () => wheel(pick(words.label, () => `${int(1, 59)}`))));
}

const quantity = () => across(`padding:0 ${theme.margin}px`, [text(words.title()), spacer, stepper()]);
const article = () => padded(`gap:10px;line-height:${between(1.2, 1.7)};text-align:${pick("left", "left", "left", "center")}`, [chance(0.7) && prose(words.title(), bold(int(2, 14))), times(int(1, 3), () => prose(times(pick(1, 1, 4), words.paragraph).join(" "), pick("", small()))), chance(0.3) && link(words.title())]);
const links = () => padded(`gap:${int(8, 20)}px`, times(int(2, 6), () => link(words.title())));
const chips = () => across(`gap:8px;padding-left:${theme.margin}px;${pick("", "flex-wrap:wrap")}`, times(int(3, 8), (index) => chip(index === 0)));
const search = () => across(`padding:0 ${theme.margin}px;gap:12px`, [searchField(), chance(0.25) && link(words.label())]);
const player = () => padded("gap:14px", [across("", slider()), across("justify-content:space-between", times(2, () => text(words.time(), small()))), across("justify-content:space-around", [icon(null, 28), iconOnPlate("play", 58, `border-radius:99px;background:${theme.ink};color:${theme.page};`), icon(null, 28)])]);
const notice = () => padded("align-items:center;gap:14px;text-align:center;padding-top:40px", [chance(0.5) ? ornament(null, int(44, 80), `color:${theme.accent}`) : picture(130, 130, pick("", "border-radius:99px;")), text(words.title(), bold(5)), prose(words.sentence(), small()), chance(0.6) && button()]);
const toolRow = () => padded("", actions());

export function block() {
  const make = weighted([16, menuList], [8, settingList], [7, choiceList], [6, cellForm], [3, table], [10, form], [6, sliders], [6, buttons], [9, tiles], [5, cards], [3, figures], [6, shortcuts], [5, banner], [1.5, chat], [2, calendar], [2, tabs], [2, segments], [1, quantity], [0.7, wheels], [7, article], [1.5, links], [4, chips], [3, search], [1.5, player], [2, notice], [2, toolRow], [2, heading]);
  return box("flex:none", make());
}
