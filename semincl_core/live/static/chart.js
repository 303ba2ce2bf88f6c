// A Plotly chart that stays alive, so it keeps its zoom and its hidden lines.
import * as hub from "./hub.js";
import * as views from "./views.js";
import { paint } from "./paint.js";
import { followPointer } from "./pointer.js";
import { MENU, setUpMenu } from "./save.js";

const linked = new URLSearchParams(location.hash.slice(1));

let loading;
const loadPlotly = (version) =>
  (loading ??= new Promise((onload, reject) => {
    const src = new URL(`plotly.min.js?${version}`, import.meta.url);
    const onerror = () => reject((loading = undefined));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));

function setUp(element, { name, main, backdrop, plotly }) {
  const plot = element.querySelector(".plot");
  const layers = {};
  const zoom = linked.get(name)?.split("_").map(Number);
  element.hiddenLines = linked.getAll(`${name}.hidden`);
  for (const key of [name, `${name}.hidden`]) linked.delete(key);
  if (zoom?.length === 4 && zoom.every(Number.isFinite)) element.zoom = zoom;
  let painting = Promise.resolve();
  const paintLayers = () => paint(plot, [...(layers.back?.traces ?? []), ...layers.front.traces], layers.front.layout);
  const drawLayer = (layer) => async (content) => {
    const textsOf = (trace) => Object.fromEntries(Object.entries(trace).map(([part, digest]) => [part, content.texts[digest]]));
    layers[layer] = { title: content.title, layout: content.texts[content.layout], traces: content.traces.map(textsOf) };
    await loadPlotly(plotly);
    if (!layers.front) return;
    const title = element.querySelector(".title");
    if (title.textContent !== layers.front.title) title.textContent = layers.front.title;
    // The two layers arrive separately, and one must not interrupt the painting of the other.
    await (painting = painting.then(paintLayers, paintLayers));
  };
  const resizer = new ResizeObserver(() => plot._fullLayout && plot.offsetWidth && Plotly.Plots.resize(plot));
  resizer.observe(plot);
  const close = () => (resizer.disconnect(), window.Plotly?.purge(plot));
  element.views = [{ element, name, main, close, draw: drawLayer("front") }];
  if (backdrop) element.views.push({ element, name: `${name}_backdrop`, isBackdrop: true, draw: drawLayer("back") });
  element.views.forEach(views.add);
  followPointer(plot, element.views[0]);
  setUpMenu(element);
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
