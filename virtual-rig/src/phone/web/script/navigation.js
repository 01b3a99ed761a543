// Which screen the page is on, going back, and links that leave the app.

/** A fetched document must be put into the page this soon to count as a screen. */
const INSERTION = 500;
const BACK_CONTROLS = '.back, [data-rel=back], [aria-label=back i], [aria-label="go back" i]';

const fetchedDocuments = new Set();
/** For each element that a fetched document put in: that document's path, and the page's address then. */
const origins = new WeakMap();
let arriving = null;
let addressAtTouch = location.href;

function expectDocument(url) {
  fetchedDocuments.add(url);
  arriving = { path: new URL(url).pathname, address: addressAtTouch, until: now + INSERTION };
}

function noteInsertions(mutations) {
  if (!arriving || now > arriving.until) return;
  for (const { addedNodes } of mutations) for (const node of addedNodes) origins.set(node, arriving);
}

/** The fetched document that fills most of the view, in an app that turns pages without changing its address. */
function documentInFront() {
  for (const element of document.elementsFromPoint(innerWidth / 2, innerHeight / 2)) {
    const origin = origins.get(element);
    const box = origin?.address === location.href && visiblePart(element.getBoundingClientRect());
    if (box && box.width * box.height >= (innerWidth * innerHeight) / 2) return origin.path;
  }
  return null;
}

/** The path and hash that name the screen; empty on the browser's own error pages. */
function screenAddress() {
  if (!location.protocol.startsWith('http') || document.readyState === 'loading') return '';
  return documentInFront() ?? location.pathname + (document.querySelector(':target') ? '' : location.hash);
}

/** Goes back in the history or, as hybrid apps do, presses the page's own back button. */
function back() {
  const control = [...document.querySelectorAll(BACK_CONTROLS)].find(reachableBox);
  const hasHistory = navigation.currentEntry ? navigation.canGoBack : history.length > 1;
  if (hasHistory && !(control && documentInFront())) history.back();
  else control?.click();
  return hasHistory || control !== undefined;
}

function leavesApp(url) {
  const { protocol, origin } = new URL(url, location.href);
  return origin !== location.origin && !['javascript:', 'about:', 'blob:', 'data:'].includes(protocol);
}

function watchDocuments() {
  const noteResponse = (url, type) => type?.includes('text/html') && expectDocument(url);
  const { open } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (...request) {
    this.addEventListener('readystatechange', () => {
      if (this.readyState !== this.HEADERS_RECEIVED || this.status !== 200) return;
      noteResponse(this.responseURL, this.getResponseHeader('content-type'));
    });
    return open.apply(this, request);
  };
  const realFetch = fetch;
  window.fetch = async (...request) => {
    const response = await realFetch(...request);
    if (response.ok) noteResponse(response.url, response.headers.get('content-type'));
    return response;
  };
}

function watchLinks() {
  // A phone app has one window: new ones open in its place.
  window.open = (url) => (url && location.assign(url), null);
  const follow = (event) => {
    const link = event.composedPath().find((node) => node.matches?.('a[href], form'));
    if (link?.getAttribute('target') === '_blank') link.setAttribute('target', '_self');
    [addressAtTouch, arriving] = [location.href, null];
    // The app may keep a document that it has fetched once.
    if (fetchedDocuments.has(link?.href)) expectDocument(link.href);
  };
  for (const type of ['click', 'submit']) addEventListener(type, follow, true);
  navigation.addEventListener('navigate', (event) => {
    if (!event.cancelable || !leavesApp(event.destination.url)) return;
    event.preventDefault();
    events.push({ link: event.destination.url });
  });
}
