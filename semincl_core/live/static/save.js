// A chart's way out: an image, its numbers, or the script that rebuilds it.
import { ask } from "./hub.js";

export const MENU = `
  <span class="save">Save
    <button type="button" data-format="svg" title="A vector image">SVG</button>
    <button type="button" data-format="png" title="An image for slides">PNG</button>
    <button type="button" data-format="csv" title="The numbers">CSV</button>
    <button type="button" data-format="py" title="A script that rebuilds it">Python</button>
  </span>`;

const WANTS = { svg: "figure", png: "figure", csv: "csv", py: "script" };

async function save(plot, view, format) {
  const response = await ask(view, WANTS[format]);
  if (!response.ok) throw new Error(await response.text());
  if (WANTS[format] === "figure") {
    const figure = await response.json();
    if (plot.parentElement.zoom) for (const axis of ["xaxis", "yaxis"]) figure.layout[axis].range = plot.layout[axis].range;
    figure.data = figure.data.filter((trace) => !plot.parentElement.hiddenLines.includes(trace.name));
    const size = { width: 900, height: 540, scale: format === "png" ? 3 : 1 };
    return Plotly.downloadImage(figure, { format, filename: view.name, ...size });
  }
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: `${view.name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function setUpMenu(element, plot, view) {
  element.querySelector(".save").onclick = ({ target: { dataset } }) => {
    if (dataset.format) save(plot, view, dataset.format).catch((error) => (element.dataset.problem = error.message));
  };
}
