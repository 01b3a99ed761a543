// The pieces that screens are made of. Each returns HTML.

/** Route name to a function from the route's id to HTML. */
const screens = {};
/** `data-do` name to a function of the element that was tapped or the form that was sent. */
const actions = {};
const state = { basket: new Map(), order: 'Featured', signedIn: false, switches: new Set(['Order updates']) };

const ICONS = {
  back: 'M15 4l-8 8 8 8',
  next: 'M9 5l7 7-7 7',
  home: 'M3 11l9-8 9 8M5 10v11h14V10M10 21v-6h4v6',
  grid: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z',
  basket: 'M5 8h14l1 13H4zM9 11V6a3 3 0 0 1 6 0v5',
  person: 'M12 3a4.5 4.5 0 1 0 .01 0M4 21q1-6 8-6t8 6',
  search: 'M10.5 3a7.5 7.5 0 1 0 .01 0M16 16l5 5',
  tag: 'M3 3h9l9 9-9 9-9-9zM8 8v.1',
  pin: 'M12 22C-1 8 8 2 12 2s13 6 0 20M12 7a2.5 2.5 0 1 0 .01 0',
  box: 'M3 7l9-4 9 4v10l-9 4-9-4zM3 7l9 4 9-4M12 11v10',
  gift: 'M3 8h18v4H3zM5 12v9h14v-9M12 8v13M12 8C4 8 8-1 12 8c4-9 8 0 0 0',
  sliders: 'M4 6h16M4 12h16M4 18h16M9 4v4m6 2v4m-7 2v4',
  help: 'M12 2a10 10 0 1 0 .01 0M9 9.5c0-4 6-4 6 0 0 2-3 2-3 4.5M12 17.5v.1',
  sort: 'M7 4v16m-4-4l4 4 4-4M17 20V4m-4 4l4-4 4 4',
  star: 'M12 3l2.7 6 6.3.6-4.8 4.4 1.5 6.5-5.7-3.5-5.7 3.5 1.5-6.5L3 9.6 9.3 9z',
  check: 'M5 13l4 4L19 7',
  plus: 'M5 12h14M12 5v14',
  minus: 'M5 12h14',
};
const TABS = [['', 'home', 'Home'], ['browse', 'grid', 'Browse'], ['basket', 'basket', 'Basket'], ['account', 'person', 'Account']];

const each = (items, part) => items.map(part).join('');
const icon = (name) => `<svg class="icon" viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;
const picture = ({ range, colour, backdrop }) =>
  `<svg class="picture" viewBox="0 0 100 100" fill="currentColor" style="color:${colour};background:${backdrop}">
    <ellipse cx="50" cy="81" rx="28" ry="3" fill="#0001"/>${range.drawing}</svg>`;

const link = (route) => `href="#/${route}"`;
const does = (action, value = '') => `href="#" data-do="${action}" data-value="${value}"`;
const button = (label, target, style = '') => `<a class="button ${style}" ${target}>${label}</a>`;
const iconButton = (name, label, target) => `<a class="round" aria-label="${label}" ${target}>${icon(name)}</a>`;
const list = (...rows) => `<div class="list">${rows.join('')}</div>`;
const row = (label, target, symbol) =>
  `<a class="row" ${target}>${symbol ? icon(symbol) : ''}<span>${label}</span>${icon('next')}</a>`;
const fact = (label, value) => `<div class="row"><span>${label}</span><b>${value}</b></div>`;
const toggle = (label) =>
  `<label class="row"><span>${label}</span>
    <input type="checkbox" class="switch" name="${label}" ${state.switches.has(label) ? 'checked' : ''}></label>`;
const field = (label, attributes) => `<label class="field">${label}<input ${attributes}></label>`;
const form = (action, fields, send) =>
  `<form data-do="${action}" novalidate>${fields}<p class="hint" role="status"></p><button class="button">${send}</button></form>`;
const notice = (symbol, title, text, more = '') =>
  `<div class="notice">${icon(symbol)}<h2>${title}</h2><p>${text}</p>${more}</div>`;
const spinner = '<div class="spinner" role="progressbar"></div>';

const productRow = (product) =>
  `<a class="row product" ${link(`product/${product.id}`)}>${picture(product)}
    <span>${product.name}<small>Rated ${product.rating.toFixed(1)}</small></span><b>${money(product.price)}</b></a>`;
const productCard = (product) =>
  `<a class="card" ${link(`product/${product.id}`)}>${picture(product)}${product.name}<b>${money(product.price)}</b></a>`;

/** A screen with a back button. */
const page = (title, body, { corner = '<i class="round"></i>', footer = '' } = {}) =>
  `<header>${iconButton('back', 'Back', does('back'))}<h3>${title}</h3>${corner}</header><main>${body}</main>${footer}`;

/** One of the four screens with the tab bar. */
const tabPage = (tab, title, body, corner = '') =>
  `<header><h1>${title}</h1>${corner}</header><main>${body}</main>
  <nav>${each(TABS, ([route, symbol, label]) => `<a ${link(route)} class="${route === tab ? 'on' : ''}">${icon(symbol)}${label}</a>`)}</nav>`;
