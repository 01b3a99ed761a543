// On-screen keyboards. Each key is a button, whether or not it is outlined.

import { systemFoot } from "./bars.js";
import { across, box, caption, centred, down, glyph, icon, link, region, widget } from "./elements.js";
import { chance, int, pick, times } from "./random.js";
import { theme } from "./theme.js";
import * as words from "./words.js";

const LETTERS = {
  en: ["qwertyuiop", "asdfghjkl", "zxcvbnm"],
  de: ["qwertzuiopü", "asdfghjklöä", "yxcvbnm"],
  ru: ["йцукенгшщзх", "фывапролджэ", "ячсмитьбю"],
  ko: ["ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ", "ㅁㄴㅇㄹㅎㅗㅓㅏㅣ", "ㅋㅌㅊㅍㅠㅜㅡ"],
};
const SYMBOLS = [["1234567890", "-/:;()$&@\"", ".,?!'"], ["1234567890", "@#$_&-+()/", "*\"':;!?"]];
const DIAL = ["", "ABC", "DEF", "GHI", "JKL", "MNO", "PQRS", "TUV", "WXYZ"];

function keyMaker() {
  const dark = theme.dark || chance(0.08);
  const outlined = theme.ios || chance(0.6);
  const [tray, plain, special] = dark ? pick(["#2b2b2d", "#6b6b6d", "#464648"], ["#1b1c20", "#34353a", "#282a30"]) : pick(["#d1d4da", "#fff", "#abb1bb"], ["#d8dadf", "#fdfdfd", "#b6bcc6"], ["#e8eaed", "#fff", "#ccced5"], [theme.tint, "#fff", "#c8d0e0"]);
  const shape = `min-width:0;height:${int(38, 46)}px;border-radius:${pick(5, 5, 6, 9)}px;${outlined && chance(0.7) ? "box-shadow:0 1px 0 #0006;" : ""}`;
  const key = (face, share, fill, kind) => centred(`flex:${share} 0 0;${shape}${outlined ? `background:${fill}` : ""}`, face, widget(kind, { tappable: true, disabled: false }));
  const size = int(20, 25);
  return {
    tray: `background:${tray};color:${dark ? "#fff" : "#111"};`,
    letter: (letter) => key(caption(letter, `font-size:${size}px`), 1, plain, "text_button"),
    digit: (digit, under) => key(down("align-items:center;line-height:1.1", [caption(digit, `font-size:${size}px`), under && caption(under, "font-size:9px;letter-spacing:2px")]), 1, plain, "text_button"),
    word: (word, share, fill = special) => key(caption(word, "font-size:15px"), share, fill, "text_button"),
    space: () => key(caption(pick("space", "space", "English", "", "空格"), "font-size:15px"), 5, plain, "text_button"),
    tool: (name, share) => key(glyph(name, 21), share, special, "icon_button"),
  };
}

function letterRows(keys) {
  const capitals = chance(0.35);
  const layout = chance(0.18) ? pick(...SYMBOLS) : (LETTERS[words.language] ?? LETTERS.en);
  const [top, middle, bottom] = layout.map((row) => [...(capitals ? row.toUpperCase() : row)].map(keys.letter));
  const indent = middle.length < top.length && box("flex:.4");
  const extras = theme.ios ? [chance(0.6) && keys.tool("globe", 1.2), chance(0.4) && keys.tool("mic", 1)] : [keys.letter(","), keys.tool(null, 1)];
  const enter = theme.ios ? keys.word(pick("return", "Go", "search", "done", words.label()), 2.4, pick(undefined, undefined, "#07f")) : [keys.letter("."), keys.tool(null, 1.5)];
  return [
    !theme.ios && chance(0.3) && [..."1234567890"].map(keys.letter),
    top,
    [indent, middle, indent],
    [keys.tool("shift", 1.4), bottom, keys.tool("erase", 1.4)],
    [keys.word(pick("123", "?123", "ABC"), 1.4), extras, keys.space(), enter],
  ].filter(Boolean);
}

function digitRows(keys) {
  const [lettered, fourth] = [chance(0.7), !theme.ios && chance(0.6)];
  const rows = times(3, (row) => times(3, (column) => keys.digit(`${3 * row + column + 1}`, lettered && DIAL[3 * row + column])));
  rows.push([keys.word(pick(".", "+*#", "ABC"), 1), keys.digit("0"), keys.tool("erase", 1)]);
  return rows.map((row) => [row, fourth && keys.tool(null, 1)]);
}

export function keyboard() {
  const keys = keyMaker();
  const [rows, gap] = [chance(0.24) ? digitRows(keys) : letterRows(keys), int(4, 6)];
  const strip = chance(0.55) && across("height:34px;justify-content:space-around", chance(0.5) ? times(3, () => link(words.label(), "")) : times(int(4, 6), () => icon(null, 21)));
  const corners = theme.ios && theme.height > 2 * theme.width && chance(0.6) && across("height:30px;padding:0 26px;justify-content:space-between", [icon("globe", 26), icon("mic", 26)]);
  const body = down(`gap:${int(7, 12)}px;padding:8px 3px 4px`, [strip, rows.map((row) => across(`gap:${gap}px`, row)), corners], region("Keyboard"));
  return box(`flex:none;${keys.tray}`, [body, systemFoot()]);
}
