// The planted faults, which README.md lists. `?healthy` in the address turns them all off.

const HEALTHY = new URLSearchParams(location.search).has('healthy');

/** Whether the named fault strikes now. If so, the virtual phone records it. */
function fault(name) {
  if (!HEALTHY) window.virtualPhone?.fault(name);
  return !HEALTHY;
}

// Outside the virtual phone there is no process to kill or hang, so the page acts it out.
const crash = () => (window.virtualPhone ? virtualPhone.crash() : document.body.replaceChildren());
const freeze = () => (window.virtualPhone ? virtualPhone.freeze() : (document.body.inert = true));
