// Sends presses and drags on a chart to Python, which answers with the settings that they change.
import * as hub from "./hub.js";

const STEP_PIXELS = 8; // between the points of a drag
const TAP_PIXELS = 12; // A finger that moves less than this has tapped.

export function followPointer(plot, view) {
  let queue = Promise.resolve();
  let pending = 0;
  let last = null;
  let touch = null; // where a finger landed, until we know whether it taps, draws or scrolls

  function report(event, isPress) {
    const { xaxis, yaxis } = plot._fullLayout;
    const box = plot.getBoundingClientRect();
    const pointer = [
      xaxis.p2d(event.clientX - box.left - xaxis._offset),
      yaxis.p2d(event.clientY - box.top - yaxis._offset),
      isPress,
    ];
    last = event;
    pending++;
    queue = queue
      .then(() => hub.ask(view, "pointer", { pointer }))
      .then(async (response) => response.ok && hub.set(await response.json()))
      .catch(() => {}) // The chart itself says when the server is gone.
      .finally(() => pending--);
  }

  function press(event) {
    touch = null;
    hub.hold(true);
    report(event, true);
  }

  const offset = (event, from) => [Math.abs(event.clientX - from.clientX), Math.abs(event.clientY - from.clientY)];
  const distance = (event, from) => Math.hypot(...offset(event, from));

  plot.onpointerdown = (event) => {
    touch = last = null; // A second finger ends whatever the first has begun.
    if (!view.takesPointer || event.button || !event.isPrimary || !event.target.matches(".nsewdrag")) return;
    event.preventDefault(); // Plotly would start a zoom box.
    plot.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") press(event);
    else touch = event;
  };
  plot.onpointermove = (event) => {
    if (!plot.hasPointerCapture(event.pointerId)) return;
    if (touch) {
      // Only a sideways movement draws. The browser scrolls on any other, and cancels the pointer.
      const [across, down] = offset(event, touch);
      if (across > TAP_PIXELS && across > 2 * down) press(touch);
    } else if (last && !pending && distance(event, last) > STEP_PIXELS) report(event, false);
  };
  plot.onpointerup = (event) => touch && distance(event, touch) < TAP_PIXELS && press(touch);
  plot.onpointercancel = () => (touch = null);
  // A finger never zooms by accident.
  plot.addEventListener("touchstart", (event) => event.target.matches(".drag") && event.stopPropagation(), { capture: true, passive: true });
}
