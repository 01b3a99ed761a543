// What the shell calls (`__shell`), and what an app may call to act out a fault (`virtualPhone`).

const SIGNS_OF_CHANGE = ['scroll', 'input', 'load', 'error', 'focusin', 'focusout', 'selectionchange', 'toggle'];

const events = [];
let workersUsed = false;

function watchChanges() {
  const observer = new MutationObserver((mutations) => {
    changed = true;
    noteInsertions(mutations);
  });
  const observe = (root) => observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  observe(document);
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    observe(root);
    real.setTimeout(() => shadowRoots.add(root));
    return root;
  };
  for (const type of SIGNS_OF_CHANGE) document.addEventListener(type, () => (changed = true), true);
}

/** Workers run on real time, so the shell stops the clock while they have work. */
function watchWorkers() {
  const watch = (port) => {
    const send = port.postMessage;
    port.postMessage = (...message) => ((workersUsed = true), send.apply(port, message));
    port.addEventListener('message', () => (workersUsed = true));
  };
  for (const kind of ['Worker', 'SharedWorker'].filter((name) => name in window)) {
    window[kind] = new Proxy(window[kind], {
      construct(...construction) {
        const worker = Reflect.construct(...construction);
        watch(worker.port ?? worker);
        workersUsed = true;
        return worker;
      },
    });
  }
}

/** The browser's own flash at a tap fades on real time. */
function hideTapHighlight() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('html { -webkit-tap-highlight-color: transparent }');
  document.adoptedStyleSheets.push(sheet);
}

function hasClock(frame) {
  try {
    return '__shell' in frame;
  } catch {
    return false; // It is of another origin.
  }
}

async function step(elapsed) {
  await advance(elapsed);
  for (const frame of Array.from(window).filter(hasClock)) changed = (await frame.__shell.step(elapsed)).changed || changed;
  await nextTask();
  const state = {
    address: screenAddress(),
    title: (document.querySelector('meta[name=apple-mobile-web-app-title]')?.content ?? document.title).toWellFormed(),
    changed,
    animating: runningAnimations().some((animation) => timeLeft(animation) < Infinity),
    flinging: fling !== null,
    workersUsed,
    underStatusBar: !!document.querySelector('meta[name=apple-mobile-web-app-status-bar-style][content=black-translucent]'),
    field: describeField(),
    picker: describePicker(),
    events: events.splice(0),
  };
  changed = workersUsed = false;
  return state;
}

/** Resolves once `done()`, or after so many real frames. */
async function framesUntil(done, most) {
  for (let frame = 0; frame < most && !done(); frame++) await realFrame();
}

/** Waits for the click or the last of the scroll that a lift causes. */
async function lifted({ velocity, coastMs }) {
  lastLift = now;
  await realFrame();
  await realFrame();
  await framesUntil(() => !document.querySelector(':active'), 20);
  startFling(velocity, coastMs);
}

async function resized([width, height]) {
  await realFrame();
  await framesUntil(() => Math.abs(innerHeight / innerWidth - height / width) < 0.02, 10);
  revealField();
}

const status = () => performance.getEntriesByType('navigation')[0]?.responseStatus;

// A frame of another origin cannot be stepped, and keeps real time.
if (window === top || frameElement) {
  installClock();
  seedRandom();
  watchChanges();
  watchWorkers();
  Object.defineProperty(window, '__shell', {
    value: { step, lifted, longPress, resized, hideKeyboard, pick, back, inspect, status },
  });
}
if (window === top) {
  hideTapHighlight();
  watchControls();
  watchDocuments();
  watchLinks();
  watchScrolling();
  window.virtualPhone = {
    fault: (name) => events.push({ fault: String(name) }),
    crash: () => events.push('crashed'),
    freeze: () => events.push('froze'),
  };
}
