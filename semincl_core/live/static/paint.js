// Draws traces into a Plotly chart. While only numbers change, it sketches them, and Plotly catches
// up when the hand has let go.
import * as hub from "./hub.js";
import { rename, sketch } from "./sketch.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
const CATCH_UP_MS = 250;

// The parts of a trace and the layout are JSON texts, so that it is quick to see which have changed.
export async function paint(plot, traces, layout) {
  const before = plot.drawn;
  plot.drawn = { traces, layout };
  const isSameFrame = before?.layout === layout && before.traces.length === traces.length;
  const steps = isSameFrame && !plot.isRedrawing ? traces.flatMap((trace, i) => stepsFor(plot, i, trace, before.traces[i])) : [null];
  if (!steps.every(Boolean)) {
    await redraw(plot);
    if (!before) rememberView(plot);
  } else if (steps.length) {
    steps.forEach((step) => step());
    plot.classList.add("sketched");
    catchUpLater(plot);
  }
}

function stepsFor(plot, i, trace, before) {
  if (trace.look !== before.look) return [null];
  const steps = trace.name === before.name ? [] : [rename(plot, i, JSON.parse(trace.name))];
  if (["x", "y", "customdata"].every((part) => trace[part] === before[part])) return steps;
  const { xaxis, yaxis } = plot._fullLayout;
  const [x, y] = [numbers(trace.x), numbers(trace.y)];
  return [...steps, !xaxis.autorange && !yaxis.autorange && x && y && sketch(plot, i, { x, y })];
}

function numbers(text) {
  const { bdata } = JSON.parse(text);
  if (bdata === undefined) return null;
  const bytes = atob(bdata);
  const copy = new Uint8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) copy[i] = bytes.charCodeAt(i);
  return new Float32Array(copy.buffer);
}

function catchUpLater(plot) {
  clearTimeout(plot.timer);
  plot.timer = setTimeout(() => (hub.isHeld || !hub.isResting ? catchUpLater(plot) : catchUp(plot)), CATCH_UP_MS);
}

const catchUp = (plot) => plot.isConnected && plot.matches(".sketched") && redraw(plot);

function parsed({ look, ...parts }) {
  const trace = JSON.parse(look);
  for (const key in parts) trace[key] = JSON.parse(parts[key]);
  return trace;
}

async function redraw(plot) {
  const data = plot.drawn.traces.map(parsed);
  const layout = JSON.parse(plot.drawn.layout);
  const chart = plot.parentElement;
  // A zoom holds until the axes themselves change.
  const axes = JSON.stringify([layout.xaxis, layout.yaxis]);
  if (axes !== (plot.axes ?? axes)) chart.zoom = null;
  plot.axes = axes;
  if (chart.zoom) [layout.xaxis.range, layout.yaxis.range] = [chart.zoom.slice(0, 2), chart.zoom.slice(2)];
  for (const trace of data) trace.visible = chart.hiddenLines.includes(trace.name) ? "legendonly" : true;
  // A new revision makes Plotly redraw even if the numbers are back where it last saw them.
  layout.datarevision = (plot.layout?.datarevision ?? 0) + 1;
  plot.classList.remove("sketched");
  plot.isRedrawing = true;
  await Plotly.react(plot, data, layout, CONFIG).finally(() => (plot.isRedrawing = false));
}

function rememberView(plot) {
  const chart = plot.parentElement;
  plot.on("plotly_relayout", (changes) => {
    const { xaxis, yaxis } = plot.layout;
    if (Object.keys(changes).some((key) => key.includes("range"))) chart.zoom = [...xaxis.range, ...yaxis.range];
  });
  plot.on("plotly_restyle", () => {
    chart.hiddenLines = plot.data.filter((trace) => trace.name && trace.visible === "legendonly").map((trace) => trace.name);
  });
  plot.addEventListener("pointerenter", () => hub.isHeld || catchUp(plot));
  plot.on("plotly_doubleclick", () => ((chart.zoom = null), redraw(plot)));
}
