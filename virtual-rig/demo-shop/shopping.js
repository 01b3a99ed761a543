// The screens from the shop front to the end of an order.

const ORDERS = {
  Featured: (a, b) => a.id - b.id,
  'Lowest price': (a, b) => a.price - b.price,
  'Best rated': (a, b) => b.rating - a.rating,
};
const basketTotal = () => [...state.basket].reduce((sum, [product, count]) => sum + product.price * count, 0);

screens[''] = () =>
  tabPage('', 'Demo Shop', `
    <a class="hero" ${link('range/2')}><span><h2>Light for long evenings</h2>See the new lamps</span>${picture(productById(15))}</a>
    <div class="pair">
      <a class="tile" ${link('offers')}>${icon('tag')}Offers</a><a class="tile" ${does('findStores')}>${icon('pin')}Stores</a>
    </div>
    <h4>Popular this week</h4>
    <div class="pair">${each([2, 21, 38, 45, 13, 7].map(productById), productCard)}</div>`,
  iconButton('search', 'Search', link('search')));

screens.offers = () =>
  fault('blank-offers') ? '' : page('Offers', `<div class="pair">${each([4, 17, 29, 33].map(productById), productCard)}</div>`);

actions.findStores = () => {
  const from = location.hash;
  setTimeout(() => location.hash === from && go('stores'), fault('slow-stores') ? 4000 : 0);
};
screens.stores = () =>
  page('Stores', `<h4>Open today</h4>${list(fact('Old Town', '9 to 6'), fact('Riverside', '10 to 8'), fact('Market Hall', '8 to 4'))}
    <p>Order before noon and collect from any store the same day.</p>`);

screens.search = () =>
  page('Search', `<input class="search" type="search" name="query" placeholder="Search 50 products"><div class="list" id="results"></div>`);
actions.search = ({ value }) => {
  const query = value.trim().toLowerCase();
  const found = PRODUCTS.filter((product) => query && product.name.toLowerCase().includes(query));
  document.getElementById('results').innerHTML = each(found, productRow) || (query && fact('No matches', ''));
};

screens.browse = () =>
  tabPage('browse', 'Browse', list(...RANGES.map((range, index) =>
    `<a class="row product" ${link(`range/${index + 1}`)}>${picture(productById(index * 10 + 1))}
      <span>${range.title}<small>10 products</small></span>${icon('next')}</a>`)));

screens.range = (id) => {
  const range = RANGES[id - 1] ?? RANGES[0];
  const products = PRODUCTS.filter((product) => product.range === range).sort(ORDERS[state.order]);
  return page(range.title, list(...products.map(productRow)), { corner: iconButton('sort', 'Sort', does('chooseOrder')) });
};
actions.chooseOrder = () =>
  showOverlay('sheet', `<h2>Sort by</h2>${list(...Object.keys(ORDERS).map((order) =>
    `<a class="row" ${does('sort', order)}><span>${order}</span>${order === state.order ? icon('check') : ''}</a>`))}`);
actions.sort = ({ dataset }) => {
  if (dataset.value === 'Best rated' && fault('freeze-sort')) return freeze();
  state.order = dataset.value;
  redraw();
};

screens.product = (id) => {
  const product = productById(id);
  return page(product.range.title, `
    <a class="photo" ${link(`photo/${id}`)}>${picture(product)}</a>
    <div class="heading"><h2>${product.name}</h2><h2>${money(product.price)}</h2></div>
    <p>${product.range.about}</p>
    ${list(row('Reviews', link(`reviews/${id}`), 'star'), row('Delivery times', link('delivery'), 'box'))}`,
  { footer: `<footer>${button('Add to basket', does('add', id))}</footer>` });
};
actions.add = ({ dataset }) => {
  const product = productById(dataset.value);
  state.basket.set(product, (state.basket.get(product) ?? 0) + 1);
  showDialog('Added to your basket', product.name, button('Keep looking', does('close'), 'quiet') + button('View basket', link('basket')));
};

screens.photo = (id) => {
  const product = productById(id);
  return `<div class="viewer ${fault('notch-photo') ? 'under-status-bar' : ''}">
    <h3>${product.name}, seen from the front</h3>${picture(product)}${button('Close', does('back'), 'quiet')}</div>`;
};

screens.reviews = (id) =>
  page('Reviews', fault('error-reviews')
    ? `<p class="error">TypeError: Cannot read properties of undefined (reading 'stars')</p>`
    : notice('star', `${productById(id).rating.toFixed(1)} out of 5`, 'Most buyers praise the finish and the packing.'));

screens.delivery = () =>
  page('Delivery times', list(fact('Standard', '3 to 5 days'), fact('Express', 'Next day'), fact('Collect in store', 'Same day')));

const basketRow = ([product, count]) =>
  `<div class="row product">${picture(product)}<span>${product.name}<small>${money(product.price)}</small></span>
    ${iconButton('minus', 'Fewer', does('fewer', product.id))}<b>${count}</b>${iconButton('plus', 'More', does('more', product.id))}</div>`;
screens.basket = () =>
  tabPage('basket', 'Basket', state.basket.size
    ? list(...[...state.basket].map(basketRow)) + list(row('Use a voucher', link('voucher'), 'tag'), fact('Total', money(basketTotal())))
      + button('Continue', link('address'))
    : notice('basket', 'Your basket is empty', 'Things that you add will wait here.', button('Start browsing', link('browse'))));

function changeCount({ dataset }, change) {
  const product = productById(dataset.value);
  const count = state.basket.get(product) + change;
  if (count > 2 && fault('crash-quantity')) return crash();
  if (count) state.basket.set(product, count);
  else state.basket.delete(product);
  redraw();
}
actions.more = (control) => changeCount(control, 1);
actions.fewer = (control) => changeCount(control, -1);

screens.voucher = () => page('Voucher', form('applyVoucher', field('Voucher code', 'name="code" autocapitalize="none"'), 'Apply'));
actions.applyVoucher = (sent) =>
  fault('error-voucher')
    ? showDialog('Something went wrong', 'Error 500: Internal Server Error', button('OK', does('close')))
    : hint(sent, sent.code.value ? 'That voucher has expired.' : 'Enter the code on your voucher.');

screens.address = () =>
  page('Delivery address', form('saveAddress', `
    ${field('Full name', 'name="fullName" autocapitalize="words"')}${field('Street', 'name="street"')}
    ${field('Phone', 'name="phone" type="tel"')}
    <label class="field">Country<select>${each(['United Kingdom', 'Ireland', 'France', 'Germany'], (name) => `<option>${name}</option>`)}</select></label>
    <label class="choice"><input type="radio" name="speed" checked>Standard</label>
    <label class="choice"><input type="radio" name="speed">Express</label>
    <label class="choice"><input type="checkbox">Wrap as a gift</label>`, 'Review order'));
actions.saveAddress = (sent) =>
  sent.fullName.value && sent.street.value ? go('order') : hint(sent, 'Please give a name and a street.');

screens.order = () =>
  page('Your order', list(...[...state.basket].map(([product, count]) => fact(product.name, `× ${count}`)), fact('Total', money(basketTotal()))),
    { footer: `<footer>${button('Pay now', does('pay'))}</footer>` });
actions.pay = () => {
  state.basket.clear();
  go('thanks');
};
screens.thanks = () => page('', notice('check', 'Thank you', 'This is a demo, so nothing was charged.', button('Back to the shop', link(''))));
