// Five ranges of ten products. A drawing is SVG on a grid of 100 x 100, in the product's `currentColor`.

const RANGES = [
  {
    title: 'Mugs', noun: 'mug', price: 12, about: 'Glazed stoneware that holds 350 ml and goes in the dishwasher.',
    drawing: `<path d="M64 42h6a11 11 0 0 1 0 24h-6" fill="none" stroke="currentColor" stroke-width="6"/>
      <path d="M24 33h42v35q0 12-12 12H36q-12 0-12-12z"/><path d="M24 46h42v6H24z" fill="#fff5"/>
      <path d="M38 26q-4-5 0-10m13 10q-4-5 0-10" fill="none" stroke="#fff" stroke-width="2.5" stroke-linecap="round"/>`,
  },
  {
    title: 'Lamps', noun: 'lamp', price: 48, about: 'A linen shade on a turned oak stem, with a warm, dimmable bulb.',
    drawing: `<circle cx="50" cy="50" r="8" fill="#ffe9a8"/><path d="M48 54h4v22h-4zM36 80q14-11 28 0z" fill="#8a6240"/>
      <path d="M37 17h26l12 33H25z"/><path d="M37 17h7l-6 33H25z" fill="#fff3"/>`,
  },
  {
    title: 'Plants', noun: 'planter', price: 22, about: 'A hardy plant in a clay pot. Water it weekly and keep it out of the sun.',
    drawing: `<path d="M50 58Q34 34 50 13q16 21 0 45" fill="#3f8f5f"/>
      <path d="M49 58Q24 54 23 29q22 5 26 29m2 0q25-4 26-29-22 5-26 29" fill="#5dab72"/>
      <path d="M33 56h34l-5 24H38z"/><path d="M33 56h34l-1 6H34z" fill="#0002"/>`,
  },
  {
    title: 'Chairs', noun: 'chair', price: 129, about: 'A deep wool seat on a solid ash frame. It arrives fully assembled.',
    drawing: `<path d="M33 66l-4 14m38-14l4 14" stroke="#8a6240" stroke-width="4" stroke-linecap="round"/>
      <rect x="29" y="22" width="42" height="40" rx="10"/><rect x="21" y="44" width="58" height="24" rx="7"/>
      <rect x="31" y="50" width="38" height="10" rx="4" fill="#fff4"/>`,
  },
  {
    title: 'Vases', noun: 'vase', price: 26, about: 'Thrown on the wheel and fired twice, so no two are quite alike.',
    drawing: `<path d="M50 40L42 18m8 22l10-19" stroke="#3f8f5f" stroke-width="2"/>
      <g fill="#f2b632"><circle cx="42" cy="17" r="5"/><circle cx="61" cy="20" r="4"/></g>
      <path d="M43 36h14v10q22 16 4 34H39q-18-18 4-34z"/><path d="M33 61h34v5H33z" fill="#fff5"/>`,
  },
];

const FINISHES = [
  ['Harbour', '#2f6690', '#dbe9f4'], ['Ember', '#c8553d', '#fbe3d9'], ['Moss', '#5b7553', '#e3ecdc'],
  ['Dune', '#c39a5c', '#f7ecd8'], ['Slate', '#4a5560', '#e2e6ea'], ['Plum', '#7b4b74', '#f0e0ee'],
  ['Lagoon', '#1f8a86', '#d7f0ee'], ['Saffron', '#dd9a14', '#fdf0cf'], ['Blush', '#d4798a', '#fce6ea'],
  ['Midnight', '#27335c', '#dde1f1'],
];

const PRODUCTS = RANGES.flatMap((range, rangeIndex) =>
  FINISHES.map((_, index) => {
    const [finish, colour, backdrop] = FINISHES[(index + 3 * rangeIndex) % FINISHES.length];
    return {
      id: rangeIndex * FINISHES.length + index + 1,
      name: `${finish} ${range.noun}`,
      price: range.price + ((index * 7) % 11),
      rating: (40 + ((index * 3 + rangeIndex) % 10)) / 10,
      range, colour, backdrop,
    };
  }),
);

const productById = (id) => PRODUCTS[id - 1] ?? PRODUCTS[0];
const money = (amount) => `£${amount.toFixed(2)}`;
