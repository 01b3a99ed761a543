// The controls that a phone's system draws for a page: the keyboard, and the list of a `select`.

const TYPED_INPUTS = ['text', 'search', 'url', 'email', 'password', 'tel', 'number'];
/** Their desktop pop-ups would be invisible, and would swallow the next touch. */
const POP_UP_INPUTS = ['date', 'datetime-local', 'month', 'week', 'time', 'color', 'file'];
/** As on iOS, focus raises the keyboard only this soon after a touch. */
const ACTIVATION = 1000;

let lastLift = -Infinity;
let keyboardUp = false;
let openSelect = null;

function focusedField(root = document) {
  const element = root.activeElement;
  const inner = element?.shadowRoot ?? element?.contentDocument;
  if (inner) return focusedField(inner);
  const typed = element?.localName === 'textarea' || (element?.localName === 'input' && TYPED_INPUTS.includes(element.type));
  return (typed || element?.isContentEditable) && !element.readOnly && element.inputMode !== 'none' ? element : null;
}

function describeField() {
  const field = focusedField();
  keyboardUp = field !== null && (keyboardUp || now - lastLift < ACTIVATION);
  if (!keyboardUp) return null;
  const mode = field.inputMode || field.type;
  const prose = ['text', 'textarea', 'search'].includes(field.type) && field.autocapitalize !== 'none';
  const before = field.value?.slice(0, field.selectionStart);
  return {
    kind: ['number', 'numeric', 'decimal', 'tel'].includes(mode) ? 'number' : mode === 'email' ? 'email' : 'text',
    capitalise: prose && (field.autocapitalize === 'words' ? /(^|\s)$/ : /(^|[.!?] |\n)$/).test(before),
    secret: field.type === 'password',
  };
}

function hideKeyboard() {
  focusedField()?.blur();
  lastLift = -Infinity;
}

function revealField() {
  const field = focusedField();
  if (field && !(reachableBox(field)?.height >= field.offsetHeight - 1)) field.scrollIntoView({ block: 'center' });
}

const choicesOf = (select) => [...select.options].filter((option) => !option.disabled && !option.hidden);

function describePicker() {
  if (!openSelect?.isConnected) return null;
  const choices = choicesOf(openSelect);
  const selected = choices.findIndex((option) => option.selected);
  return { options: choices.map((option) => option.label), selected: selected < 0 ? null : selected };
}

function pick(index) {
  const [select, option] = [openSelect, choicesOf(openSelect)[index]];
  openSelect = null;
  if (!option) return;
  option.selected = !(select.multiple && option.selected);
  for (const type of ['input', 'change']) select.dispatchEvent(new Event(type, { bubbles: true }));
}

function watchControls() {
  const intercept = (event) => {
    const [target] = event.composedPath();
    const select = target.closest?.('select:enabled');
    if (select || POP_UP_INPUTS.includes(target.type)) event.preventDefault();
    if (!select) return;
    hideKeyboard();
    openSelect = select;
  };
  for (const type of ['mousedown', 'click']) addEventListener(type, intercept, true);
}

/** Says whether the page took the long press, as it does to show a menu. */
function longPress([clientX, clientY]) {
  const menu = new MouseEvent('contextmenu', { bubbles: true, cancelable: true, composed: true, clientX, clientY });
  return document.elementFromPoint(clientX, clientY)?.dispatchEvent(menu) === false;
}
