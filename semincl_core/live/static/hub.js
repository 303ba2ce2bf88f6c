// The settings in the browser. An edit shows at once, and Streamlit is told when the visitor pauses.
const REST_MS = 150;

const listeners = new Set();
let session = { settings: {} };
let draft = {};
let serial = 0;
let sent = 0;
let send, timer;

export let isHeld = false;
export let limits = {};
export let isResting = true;
export const board = () => session.board;
export const isHeard = () => !Object.keys(draft).length;
export const texts = () => ({ ...session.settings, ...draft });

// Python writes 1e-06 where JavaScript writes 0.000001.
const canonical = (text) => (text === "" || isNaN(text) ? text : +text);
let knownFingerprint;
export const fingerprint = () =>
  (knownFingerprint ??= JSON.stringify([session.board, session.revision, Object.values(texts()).map(canonical)]));

export function listen(element, callback) {
  listeners.add({ element, callback });
}

function notify() {
  knownFingerprint = undefined;
  for (const listener of listeners) {
    if (listener.element.isConnected) listener.callback();
    else listeners.delete(listener);
  }
}

export function set(changes) {
  Object.assign(draft, changes);
  serial = Math.max(serial + 1, Date.now());
  isResting = false;
  clearTimeout(timer);
  timer = setTimeout(rest, REST_MS);
  notify();
}

export function setLimits(values) {
  limits = values;
  notify();
}

// While a thumb is held or played, no rerun may get in the way.
export function hold(value) {
  isHeld = value;
  if (!isHeld) commit();
}

function rest() {
  isResting = true;
  if (!isHeld) commit();
  notify();
}

function commit() {
  if (Object.keys(draft).length && sent !== serial) send("edit", { serial: (sent = serial), texts: { ...draft } });
}

// After a restart the server knows nothing of this page until Streamlit runs it again.
let wokenAt = 0;
export function wake() {
  if (Date.now() - wokenAt > 2000) send("edit", { serial: 0, at: (wokenAt = Date.now()) });
}

// Sends a query to Python, and gives its Response. A host without a server brings its own way.
let transport = (view, want, body) => fetch(new URL(`../${view.board}/${view.name}/${want}`, import.meta.url), { method: "POST", body });
export const useTransport = (other) => (transport = other);
export const ask = (view, want, extra = {}) => transport(view, want, JSON.stringify({ settings: texts(), ...extra }));

// Makes an element once for each mount, and keeps it across reruns.
export function once(parent, className, html, setUp) {
  let element = parent.querySelector(`.${className}`);
  if (!element) {
    element = parent.appendChild(document.createElement("div"));
    element.className = className;
    element.innerHTML = html;
    setUp(element);
  }
  return element;
}

for (const release of ["pointerup", "pointercancel"]) {
  addEventListener(release, () => isHeld && hold(false));
}

// A press may start a rerun of its own, which must come after what is on screen.
export function flush() {
  clearTimeout(timer);
  isHeld = false;
  rest();
}
addEventListener("pointerdown", flush, { capture: true });

// After the Back button, Python must be told that the old link is wanted and is not a late rerun.
addEventListener("popstate", () => {
  const { board } = session;
  setTimeout(() => session.board === board && location.pathname === session.path && send("back", Date.now()), 50);
});

export default function ({ data, setStateValue }) {
  const isNewBoard = data.board !== session.board;
  if (isNewBoard) limits = {};
  if (data.store !== session.store || data.heard >= serial) draft = {};
  for (const name in draft) if (!(name in data.settings)) delete draft[name];
  session = { ...data, path: location.pathname };
  send = setStateValue;
  document.documentElement.classList.toggle("presenting", data.isPresenting);
  // After a page switch or a restart, send again the edits that Python never received.
  if (isNewBoard && Object.keys(draft).length) set({});
  notify();
}
