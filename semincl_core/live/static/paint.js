// Draws traces into a Plotly chart. If only numbers have changed, only those traces are redrawn.
const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };

export async function paint(plot, traces, layout) {
  const before = plot.drawn;
  plot.drawn = { traces, layout };
  const looks = (traces) => String(traces.map((trace) => trace.look));
  if (before?.layout === layout && looks(before.traces) === looks(traces)) {
    const hasMoved = (i) => traces[i]?.numbers !== before.traces[i]?.numbers;
    // A band is filled up to the trace before it, so it changes with that trace.
    const moved = [...traces.keys()].filter((i) => hasMoved(i) || (plot.data[i].fill === "tonexty" && hasMoved(i - 1)));
    if (!moved.length) return;
    // An axis that fits its data needs a full redraw.
    if (!plot._fullLayout.xaxis.autorange && !plot._fullLayout.yaxis.autorange) {
      return move(plot, moved, moved.map((i) => JSON.parse(traces[i].numbers)));
    }
  }
  await redraw(plot);
  if (!before) rememberView(plot);
}

// Plotly.animate removes the layers of the traces that it is not given, such as a map's colours,
// and changes the stacking order. An observer undoes both before the browser shows the frame.
async function move(plot, traces, data) {
  const groups = plot.querySelectorAll(".cartesianlayer .scatterlayer");
  const parents = [...groups].flatMap((group) => [group, group.parentNode]);
  const expected = parents.map((parent) => [parent, [...parent.children]]);
  const observer = new MutationObserver(() => {
    for (const [parent, children] of expected) {
      children.forEach((child, i) => parent.children[i] === child || parent.insertBefore(child, parent.children[i] ?? null));
    }
  });
  for (const parent of parents) observer.observe(parent, { childList: true });
  await Plotly.animate(plot, { data, traces }, AT_ONCE).finally(() => observer.disconnect());
}

function redraw(plot) {
  const data = plot.drawn.traces.map((trace) => ({ ...JSON.parse(trace.look), ...JSON.parse(trace.numbers) }));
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

function rememberView(plot) {
  const chart = plot.parentElement;
  plot.on("plotly_relayout", (changes) => {
    const { xaxis, yaxis } = plot.layout;
    if (Object.keys(changes).some((key) => key.includes("range"))) chart.zoom = [...xaxis.range, ...yaxis.range];
  });
  plot.on("plotly_restyle", () => {
    chart.hiddenLines = plot.data.filter((trace) => trace.name && trace.visible === "legendonly").map((trace) => trace.name);
  });
  plot.on("plotly_doubleclick", () => ((chart.zoom = null), redraw(plot)));
}
