// What a person could see and touch. Boxes are DOMRects, in CSS pixels of the viewport.

const CONTROLS = `a[href], button, input, select, textarea, summary, [contenteditable=true], [onclick],
  [role=button], [role=link], [role=tab], [role=menuitem], [role=option], [role=switch], [role=checkbox],
  [role=radio], [role=slider]`;
const SMALLEST_SIDE = 4;

const centreOf = (box) => [box.x + box.width / 2, box.y + box.height / 2];

/** The part of a box that is inside the viewport, or null if there is next to none. */
function visiblePart({ left, top, right, bottom }) {
  const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
  const box = new DOMRect(x, y, Math.min(right, innerWidth) - x, Math.min(bottom, innerHeight) - y);
  return box.width >= SMALLEST_SIDE && box.height >= SMALLEST_SIDE ? box : null;
}

function isInView(element) {
  const shown = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  return shown && visiblePart(element.getBoundingClientRect()) !== null;
}

/** The element's box, if a touch in the middle of it would reach it. */
function reachableBox(element) {
  const box = visiblePart(element.getBoundingClientRect());
  return box && element.contains(document.elementFromPoint(...centreOf(box))) ? box : null;
}

function isControl(element) {
  if (element.closest(':disabled, [aria-disabled=true]')) return false;
  if (element.matches(CONTROLS) || element.control) return true;
  const pointsAt = (part) => getComputedStyle(part).cursor === 'pointer';
  return pointsAt(element) && !pointsAt(element.parentElement);
}

function tappables() {
  return [...document.body.querySelectorAll('*')].filter(isControl).map(reachableBox).filter(Boolean);
}

/** Whether nothing lies over this box of an element's text. Text that ignores touches is judged by its parents. */
function isUncovered(element, box) {
  const top = document.elementFromPoint(...centreOf(box));
  return element.contains(top) || (getComputedStyle(element).pointerEvents === 'none' && top?.contains(element));
}

/** Splits a text node into the lines that it is set in. */
function linesOf(node) {
  const lines = [];
  const range = document.createRange();
  for (const { 0: letter, index } of node.data.matchAll(/./gsu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const { left, top, right, bottom } = range.getBoundingClientRect();
    const line = lines.at(-1);
    if (/\s/.test(letter)) {
      if (line) line.text += ' ';
    } else if (line && Math.abs(line.top - top) < (bottom - top) / 2) {
      Object.assign(line, { text: line.text + letter, right: Math.max(line.right, right) });
    } else lines.push({ text: letter, left, top, right, bottom });
  }
  return lines;
}

function textLines() {
  const found = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const element = walker.currentNode.parentElement;
    if (!walker.currentNode.data.trim() || !isInView(element)) continue;
    const { fontSize, textTransform } = getComputedStyle(element);
    for (const line of linesOf(walker.currentNode)) {
      const box = visiblePart(line);
      const text = line.text.replace(/ +/g, ' ').trim();
      if (!box || !isUncovered(element, box)) continue;
      found.push({ text: textTransform === 'uppercase' ? text.toUpperCase() : text, box, size: parseFloat(fontSize) });
    }
  }
  return found;
}

/** `view` is where the page lies on the display, and `display` the display's size, both in points. */
function inspect({ view: [left, top, viewWidth], display: [width, height] }) {
  const zoom = viewWidth / innerWidth;
  const corner = (x, y) => [(left + x * zoom) / width, (top + y * zoom) / height];
  const fractions = (box) => [...corner(box.left, box.top), ...corner(box.right, box.bottom)];
  return {
    tappables: tappables().map(fractions),
    text_lines: textLines().map(({ text, box, size }) => ({ text, bounds: fractions(box), size_pt: size * zoom })),
  };
}
