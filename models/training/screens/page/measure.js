// Reads the labels off a built screen. Boxes are [x0, y0, x1, y1] in pixels.

const STATES = ["checked", "disabled", "tappable"];
const INK_MARGIN = 1.5;
const CAPITAL_HEIGHT = 0.7;
const canvas = document.createElement("canvas").getContext("2d");

const edges = (rect) => [rect.left, rect.top, rect.right, rect.bottom];
const boxOf = (element) => edges(element.getBoundingClientRect());
const combined = (a, b, start, end) => a.map((edge, index) => (index < 2 ? start : end)(edge, b[index]));
const union = (a, b) => combined(a, b, Math.min, Math.max);
const intersection = (a, b) => combined(a, b, Math.max, Math.min);
const rounded = (box) => box.map((edge) => Math.round(edge * 10) / 10);

/** What is left of `box` inside the ancestors that clip it, or null for a mere sliver. */
function visible(box, element) {
  let left = box;
  for (let parent = element; parent !== document.body; parent = parent.parentElement) {
    if (parent.style.overflow !== "hidden") continue;
    const [x0, y0, x1, y1] = boxOf(parent);
    left = intersection(left, [x0 - 1, y0 - 1, x1 + 1, y1 + 1]);
  }
  const enough = (axis) => left[axis + 2] - left[axis] > Math.max(1, Math.min(16, 0.55 * (box[axis + 2] - box[axis])));
  return enough(0) && enough(1) ? left : null;
}

/** A text node's lines as laid out: `{ words, rect }`. */
function laidOut(node) {
  const range = document.createRange();
  range.selectNode(node);
  const rects = [...range.getClientRects()];
  if (rects.every((rect) => rect.top === rects[0].top)) return rects.slice(0, 1).map((rect) => ({ words: node.data, rect }));
  const lines = rects.map((rect) => ({ words: "", rect }));
  for (let index = 0; index < node.length; index++) {
    range.setStart(node, index);
    range.setEnd(node, index + 1);
    const { top } = range.getBoundingClientRect();
    const line = lines.find(({ rect }) => Math.abs(rect.top - top) < 2);
    if (line) line.words += node.data[index];
  }
  return lines;
}

function inkOf(node) {
  const style = getComputedStyle(node.parentElement);
  const isIcon = "icon" in node.parentElement.dataset;
  canvas.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  return laidOut(node).map(({ words, rect }) => {
    const size = canvas.measureText(style.textTransform === "uppercase" ? words.toUpperCase() : words);
    const baseline = rect.top + size.fontBoundingBoxAscent;
    const ascent = Math.max(size.actualBoundingBoxAscent, isIcon ? 0 : CAPITAL_HEIGHT * parseFloat(style.fontSize));
    const [left, right] = isIcon ? [rect.left - size.actualBoundingBoxLeft, rect.left + size.actualBoundingBoxRight] : [rect.left, rect.right];
    const descent = isIcon ? size.actualBoundingBoxDescent : Math.max(0, size.actualBoundingBoxDescent);
    const box = [left - INK_MARGIN, baseline - ascent - INK_MARGIN, right + INK_MARGIN, baseline + descent + INK_MARGIN];
    return { element: node.parentElement, isIcon, box: visible(box, node.parentElement) };
  });
}

function allInk(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const ink = [];
  while (walker.nextNode()) {
    const skipped = walker.currentNode.parentElement.closest("[data-unlabelled],[data-region=UpperTaskBar],[data-region=SystemButtons]");
    if (!skipped && walker.currentNode.data.trim()) ink.push(...inkOf(walker.currentNode));
  }
  for (const element of root.querySelectorAll("[data-solid]")) ink.push({ element, isIcon: true, box: visible(boxOf(element), element) });
  return ink.filter(({ box }) => box);
}

function widgetBox(element, ink) {
  if (element.dataset.fit === "ink") {
    const own = ink.filter((mark) => element.contains(mark.element)).map(({ box }) => box);
    return own.length ? own.reduce(union) : null;
  }
  const drawn = element.dataset.part ? element.shadowRoot.querySelector(element.dataset.part) : element;
  return visible(boxOf(drawn), element);
}

/** Nothing behind a top layer is labelled; a keyboard is in front of it. */
export function measure(screen) {
  const covered = screen.querySelector("[data-region=Modal]");
  const roots = covered ? [...screen.querySelectorAll("[data-region=Modal],[data-region=Keyboard]")] : [screen];
  const ink = roots.flatMap(allInk);
  const widgets = roots.flatMap((root) => [...root.querySelectorAll("[data-widget]")]).flatMap((element) => {
    const box = widgetBox(element, ink);
    const states = STATES.filter((state) => state in element.dataset).map((state) => [state, element.dataset[state] === "true"]);
    return box ? [{ class: element.dataset.widget, box: rounded(box), ...Object.fromEntries(states) }] : [];
  });
  const regions = [...screen.querySelectorAll("[data-region]")].flatMap((element) => {
    const box = (roots[0].contains(element) || !["Row", "Card"].includes(element.dataset.region)) && visible(boxOf(element), element);
    return box ? [{ source_class: element.dataset.region, box: rounded(box) }] : [];
  });
  return { widgets, regions, lines: ink.filter(({ isIcon }) => !isIcon).map(({ box }) => rounded(box)) };
}
