// The page's simulated clock: timers, dates and animations move only in `advance`. Times are in ms.

const FRAME = 1000 / 30;
/** Of a longer step, only this much is lived through; timers due in the rest fire once. */
const LONGEST_LIVED = 5000;
const SHORTEST_TIMER = 4;

const real = {
  setTimeout: setTimeout.bind(window),
  requestAnimationFrame: requestAnimationFrame.bind(window),
  Date,
};
const timers = new Map();
const frameCallbacks = new Map();
const shadowRoots = new Set();
let now = 0;
let lastId = 0;
let lastFrame = 0;
/** The page may look different from when the shell last asked. */
let changed = true;

/** Resolves once the browser has laid out a frame and sent the events that go with it. */
const realFrame = () =>
  new Promise((resolve) => {
    real.requestAnimationFrame(resolve);
    real.setTimeout(resolve, 2000);
  });

/** Resolves after the tasks that are already queued. */
const nextTask = (() => {
  const { port1, port2 } = new MessageChannel();
  const waiting = [];
  port1.onmessage = () => waiting.shift()();
  return () =>
    new Promise((resolve) => {
      waiting.push(resolve);
      port2.postMessage(null);
    });
})();

function installClock() {
  const schedule = (repeats) => (handler, delay, ...rest) => {
    const wait = Math.max(Number(delay) || 0, SHORTEST_TIMER);
    const run = typeof handler === 'function' ? () => handler.apply(window, rest) : () => window.eval(handler);
    timers.set(++lastId, { run, due: now + wait, every: repeats ? wait : null });
    return lastId;
  };
  window.setTimeout = schedule(false);
  window.setInterval = schedule(true);
  window.clearTimeout = window.clearInterval = (id) => void timers.delete(Number(id));
  window.requestAnimationFrame = window.webkitRequestAnimationFrame = (callback) => {
    frameCallbacks.set(++lastId, callback);
    return lastId;
  };
  window.cancelAnimationFrame = window.webkitCancelAnimationFrame = (id) => void frameCallbacks.delete(id);

  const epoch = real.Date.now();
  const unixTime = () => Math.floor(epoch + now);
  real.Date.now = unixTime;
  window.Date = new Proxy(real.Date, {
    construct: (date, values, type) => Reflect.construct(date, values.length ? values : [unixTime()], type),
    apply: (date) => new date(unixTime()).toString(),
  });
  performance.now = () => now;
  const stamps = new WeakMap();
  Object.defineProperty(Event.prototype, 'timeStamp', {
    get() {
      if (!stamps.has(this)) stamps.set(this, now);
      return stamps.get(this);
    },
  });
}

function seedRandom() {
  let state = SEED;
  Math.random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 16), 0x45d9f3b) >>> 0) / 2 ** 32;
  };
}

function guarded(callback) {
  try {
    callback();
  } catch (error) {
    reportError(error);
  }
}

function runningAnimations() {
  for (const root of shadowRoots) if (!root.host.isConnected) shadowRoots.delete(root);
  return [document, ...shadowRoots]
    .flatMap((root) => root.getAnimations())
    .filter((animation) => animation.playState === 'running' && animation.timeline === document.timeline);
}

/** How long an animation has left, which is for ever if it loops. */
function timeLeft({ effect, currentTime, playbackRate }) {
  const end = playbackRate > 0 ? effect.getComputedTiming().endTime : 0;
  return playbackRate ? (end - currentTime) / playbackRate : Infinity;
}

async function moveClockTo(time, animations) {
  const elapsed = time - now;
  now = time;
  coast(elapsed);
  for (const animation of animations) {
    const element = animation.effect.target;
    changed ||= timeLeft(animation) < Infinity || !element || isInView(element);
    if (timeLeft(animation) <= elapsed + 0.01) animation.finish();
    else animation.currentTime += elapsed * animation.playbackRate;
  }
  if (animations.some((animation) => animation.playState === 'finished')) await realFrame();
}

async function runDueCallbacks() {
  const due = [...timers].filter(([, timer]) => timer.due <= now).sort(([, a], [, b]) => a.due - b.due);
  for (const [id, timer] of due) {
    if (!timers.has(id)) continue;
    if (timer.every) timer.due = now + timer.every;
    else timers.delete(id);
    guarded(timer.run);
    await nextTask();
  }
  if (frameCallbacks.size && now >= lastFrame + FRAME) {
    lastFrame = now;
    for (const [id, callback] of [...frameCallbacks]) {
      if (frameCallbacks.delete(id)) guarded(() => callback(now));
    }
    changed ||= [...document.getElementsByTagName('canvas')].some(isInView);
    await nextTask();
  }
}

/** Lives through `elapsed`, from one timer, frame or animation's end to the next. */
async function advance(elapsed) {
  const end = now + elapsed;
  const livedUntil = now + LONGEST_LIVED;
  while (now < end) {
    const animations = runningAnimations();
    const moments = [...timers.values()].map((timer) => timer.due);
    moments.push(...animations.map((animation) => now + timeLeft(animation)));
    if (frameCallbacks.size) moments.push(lastFrame + FRAME);
    const next = now < livedUntil ? Math.max(now + 1, Math.min(...moments)) : end;
    await moveClockTo(Math.min(next, end), animations);
    await runDueCallbacks();
  }
}
