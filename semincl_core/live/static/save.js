// Saves a chart as an image, as its numbers, or as a script that rebuilds it.
import { ask } from "./hub.js";

export const MENU = `
  <span class="save">Save
    <button type="button" data-format="svg" title="A vector image">SVG</button>
    <button type="button" data-format="png" title="An image for slides">PNG</button>
    <button type="button" data-format="csv" title="The numbers">CSV</button>
    <button type="button" data-format="py" title="A script that rebuilds it">Python</button>
  </span>`;

const WANTS = { svg: "figure", png: "figure", csv: "csv", py: "script" };

export async function requestFile(chart, want, extra = {}) {
  const response = await ask(chart.views[0], want, { zoom: chart.zoom, hidden: chart.hiddenLines, ...extra });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function download(response, name) {
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function save(chart, format) {
  const response = await requestFile(chart, WANTS[format]);
  if (WANTS[format] !== "figure") return download(response, `${chart.dataset.name}.${format}`);
  const figure = await response.json();
  figure.data = figure.data.filter((trace) => trace.visible !== "legendonly");
  const size = { width: 900, height: 540, scale: format === "png" ? 3 : 1 };
  return Plotly.downloadImage(figure, { format, filename: chart.dataset.name, ...size });
}

export function setUpMenu(element) {
  element.querySelector(".save").onclick = ({ target: { dataset } }) => {
    if (dataset.format) save(element, dataset.format).catch((error) => (element.dataset.problem = error.message));
  };
}
