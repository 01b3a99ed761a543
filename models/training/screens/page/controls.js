// Buttons, fields, toggles and sliders, from the screen's UI kit or in a plain design of random proportions.

import { across, box, caption, centred, down, glyph, icon, iconOnPlate, shadow, small, square, text, widget } from "./elements.js";
import { chance, int, pick } from "./random.js";
import { colour, theme } from "./theme.js";
import * as words from "./words.js";

/** The same choice throughout a screen; `salt` makes choices independent. */
const styled = (salt, ...options) => options[Math.floor(theme.variant / salt) % options.length];
const mode = () => `mode="${theme.kit.slice("ionic-".length)}"`;
const faded = (disabled) => (disabled ? `opacity:${pick(0.35, 0.45)};filter:grayscale(${pick(0, 1)});` : "");

function plainSwitch(on, attributes, dim) {
  const [width, height, knob] = theme.ios ? styled(1, [51, 31, 27], [51, 31, 27], [44, 24, 20], [62, 28, 24]) : styled(1, [36, 14, 20], [52, 32, on ? 24 : 16], [40, 22, 18], [34, 14, 20]);
  const thin = knob > height;
  const track = on ? (thin ? `color-mix(in srgb, ${theme.accent} 50%, transparent)` : styled(5, theme.accent, "#34c759")) : styled(7, theme.rule, theme.fill, "#9996");
  const thumb = box(`${square(knob)}border-radius:50%;margin:0 ${thin ? -1 : (height - knob) / 2}px;background:${on && thin ? theme.accent : knob === 16 ? theme.faint : "#fff"};${shadow()}`);
  const outline = knob === 16 ? `box-shadow:inset 0 0 0 2px ${theme.faint};` : "";
  const body = across(`width:${width}px;height:${height}px;border-radius:99px;background:${track};${outline}justify-content:${on ? "end" : "start"}`, thumb);
  return across(`flex:none;height:${Math.max(height, knob)}px;${dim}`, body, attributes);
}

function plainMark(kind, on, attributes, dim) {
  const side = styled(3, 16, 18, 20, 20, 22, 24);
  const corners = kind === "radio" ? 99 : styled(11, 2, 3, 4, 6, 0, on ? 99 : 4);
  const solid = on && styled(13, kind === "checkbox", kind === "checkbox", true, false);
  const ink = solid ? theme.onAccent : theme.accent;
  const mark = kind === "radio" ? box(`${square(side * (solid ? 0.4 : 0.5))}border-radius:50%;background:${ink}`) : glyph("tick", side - 4, `color:${ink}`);
  const border = `border:${styled(17, 1, 2, 2)}px solid ${on ? theme.accent : theme.faint};`;
  return centred(`${square(side)}${border}border-radius:${corners}px;${solid ? `background:${theme.accent};` : ""}${dim}`, on && mark, attributes);
}

/** `kind` is "switch", "checkbox" or "radio". */
export function toggle(kind, checked = chance(0.45)) {
  const disabled = chance(0.07);
  const flags = `${checked ? "checked" : ""} ${disabled ? "disabled" : ""}`;
  const labelled = (part) => widget(kind, { checked, disabled, tappable: true, ...(part && { part }) });
  const input = `type="${kind === "radio" ? "radio" : "checkbox"}" ${flags}`;
  if (theme.kit === "mdui") {
    const part = { switch: ".track", checkbox: "i .icon", radio: "i .icon" }[kind];
    return `<mdui-${kind} style="flex:none" ${flags} ${labelled(part)}></mdui-${kind}>`;
  }
  if (theme.kit === "bootstrap") {
    const control = `<input class="form-check-input" style="margin:0;float:none;display:block" ${input} ${labelled()}>`;
    return `<div class="${kind === "switch" ? "form-switch" : ""}" style="padding:0;flex:none;font-size:${styled(1, 16, 20, 24)}px">${control}</div>`;
  }
  if (theme.kit.startsWith("ionic") && kind !== "radio") {
    const tag = kind === "switch" ? "ion-toggle" : "ion-checkbox";
    return `<${tag} style="flex:none" ${mode()} ${flags} ${labelled(".toggle-icon,.checkbox-icon")}></${tag}>`;
  }
  if (kind === "switch") return plainSwitch(checked, labelled(), faded(disabled));
  if (styled(19, 0, 0, 0, 0, 1)) return `<input style="${square(styled(3, 14, 18, 20))}accent-color:${theme.accent}" ${input} ${labelled()}>`;
  return plainMark(kind, checked, labelled(), faded(disabled));
}

function plainSlider(percent) {
  const thickness = styled(1, 2, 2, 3, 4, 4, 6, 8, 14, 16);
  const [width, height] = thickness > 8 ? styled(9, [4, 36], [24, 24], [5, 30]) : styled(9, [12, 12], [16, 16], [20, 20], [28, 28], [24, 24], [34, 22]);
  const track = (share, fill) => box(`flex:${share};height:${thickness}px;border-radius:9px;background:${fill}`);
  const look = width < 8 ? `background:${theme.accent};margin:0 ${styled(7, 0, 4, 6)}px;` : styled(5, `background:${theme.accent};`, `background:#fff;${shadow()}`, `background:#fff;border:2px solid ${theme.accent};`);
  const thumb = box(`width:${width}px;height:${height}px;border-radius:99px;${look}`);
  const rest = styled(11, theme.rule, theme.tint, theme.fill);
  return [track(percent, styled(13, theme.accent, theme.accent, theme.accent, rest)), thumb, track(100 - percent, rest)];
}

/** Its box is the track's length and 28 pixels high, whatever the kit. */
export function slider() {
  const percent = int(0, 100);
  const range = (extra) => `<input type="range" value="${percent}" ${extra}>`;
  const ionic = `<ion-range ${mode()} value="${percent}" style="padding:0" ${chance(0.2) ? 'snaps step="10"' : ""}></ion-range>`;
  const body = {
    "ionic-ios": ionic,
    "ionic-md": ionic,
    mdui: `<mdui-slider value="${percent}" nolabel style="margin:0 -20px;width:auto;flex:1" ${chance(0.2) ? 'tickmarks step="10"' : ""}></mdui-slider>`,
    bootstrap: range(chance(0.5) ? 'class="form-range"' : `style="flex:1;accent-color:${theme.accent}"`),
    beer: `<div class="beer" style="flex:1"><div class="slider ${pick("", "tiny", "small")}" style="margin:0;--_start:0%;--_end:${100 - percent}%">${range("")}<span></span></div></div>`,
  }[theme.kit];
  return across("flex:1;min-width:90px;height:28px", body ?? plainSlider(percent), widget("slider", { tappable: true }));
}

export function button(size = "", label = words.label()) {
  const disabled = chance(0.12);
  const attributes = widget("text_button", { disabled, tappable: true });
  const flag = disabled ? "disabled" : "";
  if (theme.kit.startsWith("ionic") && chance(0.7)) {
    return `<ion-button ${mode()} ${flag} fill="${pick("solid", "solid", "outline")}" style="margin:0;white-space:nowrap;${size}" ${attributes}>${label}</ion-button>`;
  }
  if (theme.kit === "mdui") {
    return `<mdui-button ${flag} variant="${pick("filled", "tonal", "outlined", "elevated")}" style="${size}" ${attributes}>${label}</mdui-button>`;
  }
  if (theme.kit === "bootstrap") {
    const look = pick("primary", "success", "danger", "secondary", "outline-primary", "outline-secondary", "warning");
    return `<div class="btn btn-${look} ${flag}" style="white-space:nowrap;${size}" ${attributes}>${label}</div>`;
  }
  const filled = `background:${pick(theme.accent, theme.accent, colour())};color:${theme.onAccent};`;
  const outlined = `border:1px solid ${pick(theme.accent, theme.rule, theme.faint)};color:${pick(theme.accent, theme.ink)};`;
  const enabled = pick(filled, filled, filled + shadow(), outlined, `background:${theme.tint};color:${theme.accent};`, `background:${theme.fill};`);
  const look = disabled ? pick(`background:${theme.fill};color:#8889;`, `${filled}opacity:.35;`, `border:1px solid ${theme.rule};color:#8888;`) : enabled;
  const shape = `height:${styled(3, 30, 36, 40, 44, 48, 52)}px;padding:0 16px;gap:8px;border-radius:${styled(7, theme.radius, 99, theme.radius)}px;`;
  const type = `font-weight:${styled(5, 400, 500, 600)};${theme.capitals ? "text-transform:uppercase;" : ""}`;
  return centred(shape + type + look + size, [chance(0.2) && glyph(null, 18), caption(label)], attributes);
}

export function chip(selected) {
  const look = selected ? styled(3, `background:${theme.accent};color:${theme.onAccent};`, `background:${theme.ink};color:${theme.page};`) : styled(5, `background:${theme.fill};`, `border:1px solid ${theme.rule};`);
  const shape = `height:${styled(7, 26, 30, 34)}px;padding:0 12px;gap:4px;font-size:${theme.size - 2}px;border-radius:${styled(11, 99, 99, 8, 3)}px;`;
  return centred(shape + look, [caption(words.label()), chance(0.15) && glyph("down", 14)], widget("text_button", { tappable: true, disabled: false }));
}

const cursor = () => box(`width:2px;height:20px;flex:none;background:${theme.accent}`);
const fieldContent = () => (chance(0.12) ? chance(0.5) && cursor() : chance(0.6) ? caption(words.label(), `color:${theme.faint}`) : caption(words.entry()));
const FIELD = widget("text_field", { tappable: true });

export function searchField() {
  const look = styled(3, `background:${theme.fill};`, `background:${theme.fill};`, `background:${theme.surface};border:1px solid ${theme.faint};`);
  const lens = glyph("search", 18, `color:${theme.faint}`);
  const parts = chance(0.75) ? [lens, fieldContent()] : [fieldContent(), box("flex:1"), lens];
  return across(`flex:1;min-width:0;height:${int(32, 46)}px;gap:8px;padding:0 10px;color:${theme.ink};border-radius:${pick(4, 10, 99)}px;${look}`, parts, FIELD);
}

/** An input in a table cell, which has no outline of its own. */
export const bareField = () => across("flex:1;min-width:0;height:34px", chance(0.7) ? caption(words.label(), `color:${theme.faint};opacity:.75`) : caption(words.entry()), FIELD);

export function stepper() {
  const plate = styled(3, `background:${theme.fill};`, `border:1px solid ${theme.faint};`, `color:${theme.accent};`) + `border-radius:${styled(7, 4, 99)}px;`;
  const step = (name) => (styled(11, true, false) ? iconOnPlate(name, 30, plate) : icon(name, 20, `color:${theme.accent}`));
  return across("gap:14px;flex:none", [step("minus"), text(`${int(0, 12)}`, "flex:none;"), step("plus")]);
}

export function field() {
  const edge = chance(0.15) ? `2px solid ${pick(theme.accent, "#d33")}` : `1px solid ${styled(3, theme.faint, theme.rule)}`;
  const corners = `border-radius:${Math.min(theme.radius, 12)}px;padding:0 12px;`;
  const look = styled(7, `border-bottom:${edge};`, `border:${edge};${corners}`, `border:${edge};${corners}background:${theme.surface};`, `background:${theme.fill};${corners}`, `background:${theme.fill};border-bottom:${edge};padding:0 14px;`);
  const height = styled(11, 34, 38, 44, 48, 56);
  const floating = height === 56 && chance(0.6);
  const content = floating ? down("min-width:0", [caption(words.label(), small()), caption(words.entry())]) : fieldContent();
  const area = chance(0.08) ? `height:${int(70, 130)}px;align-items:start;padding-top:10px;` : `height:${height}px;`;
  const ends = (name) => glyph(name, 18, `color:${theme.faint}`);
  const body = across(`gap:8px;${look}${area}`, [chance(0.15) && ends(), content, box("flex:1"), chance(0.2) && ends(pick("down", "close", null))], FIELD);
  return down("gap:5px;flex:1;min-width:0", [!floating && styled(13, true, false) && text(words.label(), styled(17, small(), "font-weight:600;")), body, chance(0.12) && text(words.sentence(), small() + pick("", "color:#d33;"))]);
}
