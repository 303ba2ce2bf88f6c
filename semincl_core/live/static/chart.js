// A Plotly chart that stays alive, so it keeps its zoom and redraws only the traces that moved.
import * as hub from "./hub.js";
import * as views from "./views.js";
import { MENU, setUpMenu } from "./save.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };

const linked = new URLSearchParams(location.hash.slice(1));

let loading;
const loadPlotly = (version) =>
  (loading ??= new Promise((onload, reject) => {
    const src = new URL(`plotly.min.js?${version}`, import.meta.url);
    const onerror = () => reject((loading = undefined));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));

async function paint(plot, traces, layout) {
  const before = plot.drawn;
  plot.drawn = { traces, layout };
  if (before?.layout === layout && String(before.traces.map((t) => t.look)) === String(traces.map((t) => t.look))) {
    const moved = [...traces.keys()].filter((i) => traces[i].numbers !== before.traces[i].numbers);
    const data = moved.map((i) => JSON.parse(traces[i].numbers));
    if (moved.length) await Plotly.animate(plot, { data, traces: moved }, AT_ONCE);
    return;
  }
  const data = traces.map((trace) => ({ ...JSON.parse(trace.look), ...JSON.parse(trace.numbers) }));
  await react(plot, data);
  if (!before) keepView(plot);
}

function react(plot, data) {
  const layout = JSON.parse(plot.drawn.layout);
  const chart = plot.parentElement;
  // A zoom holds until the axes themselves change.
  const axes = JSON.stringify([layout.xaxis, layout.yaxis]);
  if (axes !== (plot.axes ?? axes)) chart.zoom = null;
  plot.axes = axes;
  if (chart.zoom) [layout.xaxis.range, layout.yaxis.range] = [chart.zoom.slice(0, 2), chart.zoom.slice(2)];
  for (const trace of data) trace.visible = chart.hiddenLines.includes(trace.name) ? "legendonly" : true;
  return Plotly.react(plot, data, layout, CONFIG);
}

function keepView(plot) {
  const chart = plot.parentElement;
  plot.on("plotly_relayout", (changes) => {
    const { xaxis, yaxis } = plot.layout;
    if (Object.keys(changes).some((key) => key.includes("range"))) chart.zoom = [...xaxis.range, ...yaxis.range];
  });
  plot.on("plotly_restyle", () => {
    chart.hiddenLines = plot.data.filter((trace) => trace.name && trace.visible === "legendonly").map((trace) => trace.name);
  });
  plot.on("plotly_doubleclick", () => ((chart.zoom = null), react(plot, plot.data)));
}

// Sends presses and drags to Python, which answers with the settings that they change.
function followPointer(plot, view) {
  let queue = Promise.resolve();
  let pending = 0;
  let last = null;
  const report = (event, isPress) => {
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
  };
  plot.onpointerdown = (event) => {
    if (!view.takesPointer || event.button || !event.target.matches(".nsewdrag")) return;
    event.preventDefault(); // Plotly would start a zoom box.
    plot.setPointerCapture(event.pointerId);
    hub.hold(true);
    report(event, true);
  };
  plot.onpointermove = (event) => {
    if (!plot.hasPointerCapture(event.pointerId) || pending) return;
    if (Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) > 8) report(event, false);
  };
  // A finger scrolls the page or draws; it never zooms by accident.
  plot.addEventListener("touchstart", (event) => event.target.matches(".drag") && event.stopPropagation(), { capture: true, passive: true });
}

function setUp(element, { name, main, backdrop, plotly }) {
  const plot = element.querySelector(".plot");
  const layers = {};
  const zoom = linked.get(name)?.split("_").map(Number);
  element.hiddenLines = linked.getAll(`${name}.hidden`);
  for (const key of [name, `${name}.hidden`]) linked.delete(key);
  if (zoom?.length === 4 && zoom.every(Number.isFinite)) element.zoom = zoom;
  const drawLayer = (layer) => async (content) => {
    layers[layer] = content;
    await loadPlotly(plotly);
    if (!layers.front) return;
    const title = element.querySelector(".title");
    if (title.textContent !== layers.front.title) title.textContent = layers.front.title;
    await paint(plot, [...(layers.back?.traces ?? []), ...layers.front.traces], layers.front.layout);
  };
  const resizer = new ResizeObserver(() => plot._fullLayout && plot.offsetWidth && Plotly.Plots.resize(plot));
  resizer.observe(plot);
  const close = () => (resizer.disconnect(), window.Plotly?.purge(plot));
  element.views = [{ element, name, main, close, draw: drawLayer("front") }];
  if (backdrop) element.views.push({ element, name: `${name}_backdrop`, isBackdrop: true, draw: drawLayer("back") });
  element.views.forEach(views.add);
  followPointer(plot, element.views[0]);
  setUpMenu(element, plot, element.views[0]);
  loadPlotly(plotly).catch(() => {});
}

export default function ({ data, parentElement }) {
  const html = `<div class="head"><span class="title"></span>${MENU}</div><div class="plot"></div>`;
  const element = hub.once(parentElement, "live-chart", html, (element) => setUp(element, data));
  element.dataset.name = data.name;
  element.style.setProperty("--height", `${data.height}px`);
  element.classList.toggle("takes-pointer", data.pointer);
  for (const view of element.views) Object.assign(view, { board: data.board, takesPointer: data.pointer });
  views.advance();
}
