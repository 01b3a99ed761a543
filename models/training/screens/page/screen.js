// Builds one screen from a seed, and returns its labels.

import { bottomBar, systemFoot, topBar } from "./bars.js";
import { block, segments, tabs } from "./blocks.js";
import { box, down, iconOnPlate, shadow } from "./elements.js";
import { keyboard } from "./keyboard.js";
import { launcher, passcode } from "./launcher.js";
import { prompt, topLayer } from "./layers.js";
import { measure } from "./measure.js";
import { chance, int, pick, reseed, times, weighted } from "./random.js";
import { chooseTheme, theme } from "./theme.js";
import { chooseLanguage } from "./words.js";

function page(foot) {
  const scrolled = chance(0.3) ? -int(0, 120) : int(0, 16);
  const content = down(`gap:${int(10, 28)}px;margin-top:${scrolled}px`, times(chance(0.14) ? int(0, 2) : 6, block));
  const floating = chance(0.1) && iconOnPlate(pick("plus", null), 56, `position:absolute;right:16px;bottom:16px;border-radius:${pick(16, 99)}px;background:${theme.accent};color:${theme.onAccent};${shadow()}`);
  const body = box("flex:1;position:relative;overflow:hidden", [content, floating]);
  return down("height:100%", [topBar(), chance(0.2) && pick(tabs, tabs, segments)(), body, foot]);
}

const appPage = () => page([bottomBar(), systemFoot()]);
const typing = () => page([chance(0.3) && bottomBar(), keyboard()]);
const behind = (content) => box("height:100%;isolation:isolate", content);
const covered = () => (chance(0.12) ? [behind(page()), prompt(keyboard())] : [behind(appPage()), topLayer()]);

function loadHeldOutKit() {
  if (theme.kit !== "beer" || document.querySelector("#beer")) return null;
  const sheet = Object.assign(document.createElement("link"), { id: "beer", rel: "stylesheet", href: "../node_modules/beercss/dist/cdn/beer.scoped.min.css" });
  return new Promise((loaded) => document.head.append(Object.assign(sheet, { onload: loaded })));
}

async function untilDrawn(screen) {
  const addresses = [...screen.innerHTML.matchAll(/\.\.\/pictures\/\w+\.jpg/g)];
  const pictures = addresses.map(([src]) => Object.assign(new Image(), { src }).decode());
  const components = [...screen.querySelectorAll("*")].map((element) => element.componentOnReady?.() ?? element.updateComplete);
  await Promise.all([...pictures, ...components]);
  await new Promise(requestAnimationFrame);
}

await customElements.whenDefined("ion-toggle");

window.showScreen = async (seed, kits) => {
  reseed(seed);
  chooseTheme(kits);
  chooseLanguage();
  await loadHeldOutKit();
  const { width, height } = theme;
  const content = weighted([59, appPage], [22, covered], [11, typing], [7, launcher], [1, passcode])();
  const type = `font:${theme.size}px/1.3 ${theme.font},'Noto Sans CJK SC';color:${theme.ink};`;
  const kitColours = `--ion-color-primary:${theme.accent};--ion-text-color-rgb:${theme.dark ? "255,255,255" : "0,0,0"};--ion-background-color:${theme.surface};`;
  document.documentElement.className = theme.dark ? "mdui-theme-dark" : "";
  document.documentElement.dataset.bsTheme = theme.dark ? "dark" : "light";
  document.body.className = theme.dark ? "dark" : "light";
  document.body.innerHTML = box(`position:relative;overflow:hidden;width:${width}px;height:${height}px;background:${theme.page};${type}${kitColours}`, content);
  const screen = document.body.firstElementChild;
  await untilDrawn(screen);
  return { width, height, kit: theme.kit, ...measure(screen) };
};
