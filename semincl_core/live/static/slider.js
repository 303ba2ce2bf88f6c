// A slider that reports while it is dragged. Its value can also be typed, or played.
import * as hub from "./hub.js";
import { mainDrawn } from "./views.js";

const PLAY_MS = 8000; // for the whole range
const HTML = `
  <div class="head">
    <label></label><span class="help" tabindex="0" role="note">?</span>
    <button type="button" class="play"></button>
    <input type="text" autocomplete="off" spellcheck="false">
  </div>
  <div class="track"><div class="past-limit"></div><input type="range" min="0"></div>`;

let playing = null;
addEventListener("pointerdown", (event) => event.target.matches(".play") || (playing = null), { capture: true });

// Where a value stands among the stops, as a fractional index.
function place(stops, value) {
  const above = stops.findIndex((stop) => stop >= value);
  if (above <= 0) return above ? stops.length - 1 : 0;
  return above - (stops[above] - value) / (stops[above] - stops[above - 1]);
}

const written = (value) => (value && Math.abs(value) < 1e-4 ? value.toExponential() : String(value));

function setUp(element, { name, label, help, stops: allStops, whole, atMost }) {
  const [box, range] = element.querySelectorAll("input");
  const [play, pastLimit, note] = [".play", ".past-limit", ".help"].map((s) => element.querySelector(s));
  let stops = allStops;
  let last = stops.length - 1;
  const set = (value) => hub.set({ [name]: String(value) });

  element.dataset.name = name;
  Object.assign(element.querySelector("label"), { textContent: label, htmlFor: `live-${name}` });
  Object.assign(range, { id: `live-${name}`, max: last });
  note.ariaLabel = note.dataset.help = help;
  box.ariaLabel = `${label}, exact value`;
  play.ariaLabel = play.title = `Play ${label}`;

  let shown;
  function show() {
    const end = atMost ? +hub.texts()[atMost] : Infinity;
    const value = Math.min(+hub.texts()[name], end);
    stops = allStops.filter((stop) => !(stop > end));
    if (last !== stops.length - 1) (range.max = last = stops.length - 1), (shown = undefined);
    if (value !== shown) {
      box.value = range.ariaValueText = written((shown = value));
      box.setCustomValidity("");
      range.value = Math.round(place(stops, value));
    }
    const limit = hub.limits[name] ?? Infinity;
    pastLimit.hidden = limit >= stops[last];
    pastLimit.style.setProperty("--at", place(stops, limit) / last);
  }

  range.onpointerdown = () => hub.hold(true);
  range.oninput = () => ((playing = null), set(stops[range.value]));
  box.oninput = () => box.setCustomValidity("");
  box.onchange = () => {
    const value = box.value.trim() === "" ? NaN : +box.value.replace("−", "-");
    if (value >= stops[0] && value <= stops[last] && (!whole || Number.isInteger(value))) return set(value), hub.flush();
    box.setCustomValidity(`Type a ${whole ? "whole " : ""}number from ${stops[0]} to ${stops[last]}.`);
    box.reportValidity();
  };
  play.onclick = async () => {
    if (play.ariaPressed === "true") return (playing = null);
    const run = (playing = Symbol());
    play.ariaPressed = "true";
    const pause = () => new Promise((resolve) => setTimeout(resolve, Math.min(Math.max(PLAY_MS / last, 60), 120)));
    let index = +range.value === last ? 0 : +range.value + 1;
    for (; index <= last && playing === run && element.isConnected; index++) {
      hub.hold(true);
      set(stops[index]);
      await Promise.all([mainDrawn(), pause()]);
    }
    play.ariaPressed = "false";
    hub.hold(false);
  };
  hub.listen(element, show);
  if (name in hub.texts()) show();
}

export default function ({ data, parentElement }) {
  hub.once(parentElement, "live-slider", HTML, (element) => setUp(element, data));
}
