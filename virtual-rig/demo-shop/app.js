// Routing, overlays, and the wiring of taps to actions.

const go = (route) => (location.hash = `#/${route}`);
const hint = (sent, text) => (sent.querySelector('.hint').textContent = text);

function showOverlay(kind, html) {
  document.body.insertAdjacentHTML('beforeend', `<div class="overlay" data-do="close"><div class="${kind}" data-do="stay">${html}</div></div>`);
}

function showDialog(title, text, buttons) {
  document.activeElement.blur();
  showOverlay('dialog', `<h2>${title}</h2><p>${text}</p><div class="buttons">${buttons}</div>`);
}

actions.close = () => document.querySelector('.overlay')?.remove();
actions.back = () => history.back();
actions.stay = () => {};

function redraw() {
  const [name = '', id] = location.hash.split('/').slice(1);
  const screen = Object.hasOwn(screens, name) ? screens[name] : screens[''];
  document.body.innerHTML = screen(Number(id) || 1);
  const statusBar = document.querySelector('meta[name=apple-mobile-web-app-status-bar-style]');
  statusBar.content = document.querySelector('.under-status-bar') ? 'black-translucent' : 'default';
}

function act(event, element) {
  event.preventDefault();
  actions[element.dataset.do](element);
}

addEventListener('hashchange', redraw);
addEventListener('submit', (event) => act(event, event.target));
addEventListener('click', (event) => {
  const element = event.target.closest('a, form, [data-do]');
  if (element?.matches('[data-do]:not(form)')) act(event, element);
});
addEventListener('input', ({ target }) => {
  if (target.name === 'query') actions.search(target);
  if (target.matches('.switch')) state.switches[target.checked ? 'add' : 'delete'](target.name);
});
redraw();
