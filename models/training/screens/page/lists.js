// Lists: menus, settings, choices, contacts and tables.

import { bareField, button, slider, stepper, toggle } from "./controls.js";
import { across, box, down, icon, iconOnPlate, link, ornament, picture, prose, region, small, spacer, text } from "./elements.js";
import { chance, int, pick, times, weighted } from "./random.js";
import { colour, theme } from "./theme.js";
import * as words from "./words.js";

const nothing = () => "";
const chevron = () => ornament("next", theme.icons === "f7" || theme.icons === "bootstrap" ? 15 : 22, `color:${theme.faint}`);
const detail = () => text(words.value(), `color:${theme.faint};flex:none;`);

/** Rows of one design. `lead` and `trail` make what comes before and after each row's text,
 * which is `column` pixels wide if that is given. */
function rows(count, { lead = nothing, trail = nothing, lines = 1, name = words.title, column }) {
  const height = lines === 1 ? pick(40, 44, 44, 48, 52, 56) : 28 + 20 * lines + int(-6, 8);
  const rule = weighted([5, "inset"], [3, "full"], [3, "none"], [1, "cards"]);
  const border = `border-bottom:1px solid ${theme.rule};`;
  const weight = `font-weight:${lines > 1 ? pick(400, 500, 600) : 400};`;
  const [gap, padding] = [int(10, 20), pick(4, 8, 10)];
  const card = `margin:8px ${theme.margin}px;border-radius:${theme.radius}px;border:1px solid ${theme.rule};`;
  const row = (index) => {
    const texts = down(`min-width:0;gap:2px;${column ? `width:${column}px` : ""}`, [text(name(), weight), times(lines - 1, () => text(pick(words.sentence, words.title, words.value)(), small()))]);
    const rest = across(`flex:1;min-width:0;gap:8px;align-self:stretch;padding-right:${theme.margin}px;${rule === "inset" ? border : ""}`, [texts, !column && spacer, trail(index)]);
    const start = lead(index);
    return across(`min-height:${height}px;gap:${gap}px;padding-left:${theme.margin}px;${{ full: border, cards: card }[rule] ?? ""}`, [start && box(`padding:${padding}px 0;display:flex`, start), rest], region("Row"));
  };
  return times(count, row);
}

function leading() {
  const [side, corners, plate] = [pick(36, 40, 48, 56, 72), pick(99, 99, 8, 0), pick(28, 30, 38)];
  const tone = `color:${pick(theme.faint, theme.ink, theme.accent)}`;
  return weighted(
    [5, nothing],
    [3, () => ornament(null, 23, tone)],
    [1.5, () => iconOnPlate(null, plate, `background:${colour()};color:#fff;border-radius:${corners || 7}px;`, false)],
    [3, () => picture(side, side, `border-radius:${corners}px;`)],
  );
}

export function menuRows(count = int(2, 12)) {
  const valued = () => [chance(0.6) && detail(), chevron()];
  const trail = weighted([5, chevron], [2, valued], [3, nothing], [2, detail], [1, () => icon(pick("more", "heart", null), 20, `color:${theme.faint}`)], [0.7, () => button("height:30px;min-height:0;")], [0.8, stepper], [0.5, () => link(words.label())]);
  return rows(count, { lead: leading(), trail, lines: pick(1, 1, 1, 2, 2, 3) });
}

export const plainRows = (count) => rows(count, { lead: chance(0.55) ? () => ornament(null, 22, `color:${theme.faint}`) : nothing, name: words.label });

export function choiceRows(count = int(2, 6)) {
  const [kind, chosen] = [pick("radio", "checkbox"), int(0, count - 1)];
  const mark = (index) => toggle(kind, kind === "radio" ? index === chosen : chance(0.45));
  return rows(count, { ...(chance(0.65) ? { lead: mark } : { trail: mark }), lines: pick(1, 1, 1, 2) });
}

function settingRows() {
  const trail = () => weighted([6, () => toggle("switch")], [2, () => [detail(), chevron()]], [1, () => toggle("checkbox")], [1, slider])();
  return rows(int(2, 7), { lead: chance(0.35) ? leading() : nothing, trail, lines: pick(1, 1, 2) });
}

function grouped(content) {
  const inset = theme.variant % 3 === 0 ? `margin:0 ${theme.margin}px;border-radius:${Math.max(theme.radius, 8)}px;overflow:hidden;` : "";
  const around = `margin:6px ${theme.margin}px;`;
  return [
    chance(0.55) && text(words.label(), around + pick(small(), `${small()}text-transform:uppercase;`, `color:${theme.accent};font-weight:500;font-size:14px;`, "font-weight:700;")),
    box(`background:${theme.surface};${inset}`, content),
    chance(0.15) && prose(words.sentence(), around + small()),
  ];
}

export const menuList = () => grouped(menuRows());
export const choiceList = () => grouped(choiceRows());
export const settingList = () => grouped(settingRows());
export const cellForm = () => grouped(rows(int(2, 5), { trail: () => [bareField(), chance(0.2) && pick(() => icon(null, 18, `color:${theme.faint}`), () => button("height:30px;min-height:0;"))()], name: words.label, column: int(70, 120) }));

export function table() {
  const columns = times(int(2, 4), (index) => (index ? pick(words.value, words.price, words.label) : words.title));
  const [ticked, striped, height, first] = [chance(0.3), chance(0.4), int(30, 48), pick(text, link)];
  const line = (cells, style, attributes) => across(`height:${height}px;gap:10px;padding:0 8px;border-bottom:1px solid ${theme.rule};${style}`, [ticked && toggle("checkbox"), cells.map((cell) => across("flex:1;min-width:0", cell))], attributes);
  const body = times(int(3, 10), (row) => line(columns.map((make, index) => (index ? text : first)(make())), striped && row % 2 ? `background:${theme.fill}` : "", region("Row")));
  return box(`margin:0 ${pick(0, theme.margin)}px;font-size:${theme.size - 2}px;background:${theme.surface}`, [line(columns.map(() => text(words.label(), "font-weight:700;")), ""), body]);
}
