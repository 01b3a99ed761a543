// Flings. The browser scrolls under the finger; the coasting afterwards runs on the simulated clock.

/** Points a second under which a fling has stopped. */
const STOPPED = 12;

let scrolled = null;
let fling = null;

function watchScrolling() {
  const noteScroll = ({ target }) => (scrolled = target === document ? document.scrollingElement : target);
  addEventListener('scroll', noteScroll, { capture: true, passive: true });
  addEventListener('pointerdown', () => (scrolled = fling = null), { capture: true, passive: true });
}

/** `velocity` is the finger's, in points a second; it decays with the time constant `coastMs`. */
function startFling([x, y], coastMs) {
  const [side, speed] = Math.abs(x) > Math.abs(y) ? ['left', -x] : ['top', -y];
  if (scrolled && speed) fling = { element: scrolled, side, speed, coastMs, position: scrollOf(scrolled, side) };
}

const scrollOf = (element, side) => (side === 'left' ? element.scrollLeft : element.scrollTop);

function coast(elapsed) {
  if (!fling) return;
  const { element, side, speed, coastMs } = fling;
  const slower = Math.max(Math.abs(speed) * Math.exp(-elapsed / coastMs), STOPPED);
  fling.speed = Math.sign(speed) * slower;
  fling.position += ((speed - fling.speed) * coastMs) / 1000;
  element.scrollTo({ [side]: fling.position, behavior: 'instant' });
  changed = true;
  const atEnd = Math.abs(scrollOf(element, side) - fling.position) > 2;
  if (slower === STOPPED || atEnd) fling = null;
}
