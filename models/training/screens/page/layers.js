// What opens on top of a page: dialogs, sheets, menus and drawers.

import { block, calendar, form, sliders, wheels } from "./blocks.js";
import { button, field } from "./controls.js";
import { across, box, centred, down, icon, link, picture, prose, region, small, spacer, text } from "./elements.js";
import { choiceRows, menuRows, plainRows } from "./lists.js";
import { between, chance, int, pick, times, weighted } from "./random.js";
import { theme } from "./theme.js";
import * as words from "./words.js";

const paper = () => (theme.dark ? theme.fill : pick(theme.surface, "#fff", "#f2f2f2"));
const panel = (style, children) => box(`overflow:hidden;background:${paper()};${style}`, children, region("Modal"));
const scrim = (place, content, darkness = between(0.25, 0.65)) => down(`position:absolute;inset:0;z-index:99;background:rgb(0 0 0 / ${darkness});${place}`, content);
const MIDDLE = "justify-content:center;align-items:center";
const rule = (side) => `border-${side}:1px solid ${theme.rule};`;
const title = (style = "") => prose(words.title(), `font-size:${int(17, 22)}px;font-weight:${pick(500, 600)};${style}`);

function alert() {
  const [count, stacked] = [pick(1, 2, 2, 2, 3), chance(0.15)];
  const choice = (index) => centred(`flex:1 0 ${stacked || count > 2 ? "100%" : 0};min-width:0;height:46px;${rule("top")}${index ? rule("left") : ""}`, link(words.label(), `font-size:17px;font-weight:${pick(400, 600)};color:${pick(theme.accent, theme.accent, "#f33", theme.ink)};`));
  const message = down("padding:20px 16px;gap:8px;text-align:center", [chance(0.85) && title(), prose(words.sentence(), `font-size:${int(13, 16)}px`), chance(0.15) && across("", field())]);
  return scrim(MIDDLE, panel(`width:${int(260, 305)}px;border-radius:${pick(4, 13, 13, 16)}px`, [message, across("flex-wrap:wrap", times(count, choice))]));
}

function dialog() {
  const message = () => prose(words.paragraph(), `padding:0 ${theme.margin}px;color:${theme.faint}`);
  const body = weighted([5, message], [3, choiceRows], [1, form], [1, sliders], [1, () => plainRows(int(2, 5))], [1, () => [centred("margin-bottom:12px", picture(150, 120)), message()]])();
  const flat = () => link(words.label(), `color:${theme.accent};font-weight:500;font-size:14px;${theme.capitals ? "text-transform:uppercase;" : ""}`);
  const choices = chance(0.65) ? across("justify-content:end;gap:32px;padding:22px 24px", times(int(1, 2), flat)) : across("gap:10px;padding:18px", times(int(1, 2), () => button("flex:1;min-width:0;")));
  const head = across(`padding:20px ${theme.margin}px 14px`, [title(), spacer, chance(0.25) && icon("close", 20)]);
  return scrim(MIDDLE, panel(`width:${int(76, 93)}%;max-height:86%;border-radius:${pick(2, 4, 12, 28)}px;box-shadow:0 8px 24px #0005`, [head, body, choices]));
}

function actionSheet() {
  const [floating, tone, fill] = [chance(0.6), pick(theme.accent, theme.ink), paper()];
  const choice = () => centred(`height:56px;${rule("top")}`, link(words.label(), `font-size:18px;color:${chance(0.15) ? "#f33" : tone};`), region("Row"));
  const group = (children) => box(`overflow:hidden;background:${fill};border-radius:${floating ? 13 : 0}px`, children);
  const groups = [group([chance(0.5) && centred("height:48px;padding:0 20px", text(words.sentence(), small())), times(int(1, 5), choice)]), group(choice())];
  return scrim("justify-content:end", down(`gap:8px;${floating ? `margin:0 8px ${pick(8, 34)}px` : `background:${theme.rule}`}`, groups, region("Modal")));
}

function sheet() {
  const handle = chance(0.5) && box(`width:36px;height:4px;border-radius:2px;margin:8px auto;background:${theme.faint}`);
  const head = pick("", across(`padding:12px ${theme.margin}px`, [title(), spacer, icon("close", 20)]), across(`padding:12px 16px;${rule("bottom")}`, [link(words.label()), spacer, link(words.label())]));
  const body = pick(() => menuRows(int(3, 6)), choiceRows, pick(calendar, wheels), () => down("gap:16px", times(2, block)))();
  const corner = pick(0, 12, 16, 28);
  return scrim("justify-content:end", panel(`max-height:${int(45, 85)}%;padding-bottom:28px;border-radius:${corner}px ${corner}px 0 0`, [handle, head, body]));
}

function menu() {
  const place = `position:absolute;top:${pick(int(40, 100), int(60, theme.height - 340))}px;${pick("right", "right", "left")}:${int(6, 50)}px;`;
  const look = `width:${int(150, 250)}px;border-radius:${pick(3, 8, 13)}px;box-shadow:0 3px ${int(10, 30)}px #0006`;
  return scrim("", panel(place + look, plainRows(int(2, 6))), pick(0, 0, 0, 0.1, 0.4));
}

function drawer() {
  const head = down(`padding:56px 16px 16px;gap:8px;${pick("", `background:${theme.accent};color:${theme.onAccent}`)}`, [chance(0.6) && picture(60, 60, "border-radius:50%;"), title(), chance(0.5) && text(words.entry(), "font-size:13px;")]);
  return scrim(`align-items:${pick("start", "start", "start", "end")}`, panel(`height:100%;width:${int(62, 85)}%`, [head, plainRows(int(4, 12))]));
}

/** A dialog that asks for text, with `keyboard` open below it. */
export function prompt(keyboard) {
  const content = down("padding:20px;gap:16px", [title(), across("", field()), across("justify-content:end;gap:32px", times(2, () => link(words.label())))]);
  return scrim("", [down(`flex:1;${MIDDLE}`, panel(`width:${int(72, 90)}%;border-radius:${pick(4, 13, 28)}px`, content)), keyboard]);
}

export const topLayer = () => weighted([3, alert], [4, dialog], [2, actionSheet], [3, sheet], [4.5, menu], [2.5, drawer])();
