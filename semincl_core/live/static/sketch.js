// Moves the lines and points that Plotly has drawn, which is many times quicker than asking it to.
// Plotly does not learn of it, so hovering and zooming need a real redraw afterwards.
const FAR = 1e5; // pixels. A browser cannot draw a line to infinity.
const STRAY = 0.2; // pixels, by which a line may pass a point

// The changes that show `next` in the place of a trace, or null if only Plotly can show it.
export function sketch(plot, index, next) {
  const trace = plot._fullData[index];
  const keep = () => Object.assign(trace, { x: next.x, y: next.y });
  if (trace.visible !== true) return keep;
  const group = plot.querySelector(`.cartesianlayer .trace${trace.uid}`);
  const isPlain = !trace.error_x?.visible && !trace.error_y?.visible && (trace.line?.shape ?? "linear") === "linear";
  if (!group || !isPlain || !/^(none|toself)$/.test(trace.fill) || trace.mode.includes("text")) return null;
  const pieces = piecesOf(plot, next);
  const steps = [];
  if (trace.mode.includes("lines")) {
    steps.push(repeat(group.querySelector(".lines"), "d", pieces.map(path)));
  }
  if (trace.mode.includes("markers")) {
    const isUniform = Object.values(trace.marker).every((value) => typeof value === "string" || !value?.length);
    const points = pieces.flat().slice(0, trace.marker.maxdisplayed || undefined);
    steps.push(isUniform && repeat(group.querySelector(".points"), "transform", points.map((point) => `translate(${point})`)));
  }
  if (trace.fill === "toself") {
    const area = group.querySelector(".js-fill");
    steps.push(area && (() => area.setAttribute("d", pieces.map((piece) => `${path(piece)}Z`).join(""))));
  }
  return steps.every(Boolean) ? () => [keep, ...steps].forEach((step) => step()) : null;
}

export function rename(plot, index, name) {
  const trace = plot._fullData[index];
  const label = [...plot.querySelectorAll(".legendtext")].find((label) => label.textContent === trace.name);
  return label && !/[<&]/.test(name) && (() => (label.textContent = trace.name = name));
}

// The stretches between a trace's gaps, as [x, y] in pixels.
function piecesOf(plot, { x, y }) {
  const { xaxis, yaxis } = plot._fullLayout;
  const inReach = (pixel) => Math.min(Math.max(pixel, -FAR), FAR);
  const pieces = [[]];
  for (let i = 0; i < x.length; i++) {
    const left = inReach(xaxis.c2p(x[i], true));
    const top = inReach(yaxis.c2p(y[i], true));
    if (isNaN(left + top)) pieces.push([]);
    else pieces.at(-1).push([left, top]);
  }
  return pieces.filter((piece) => piece.length);
}

// A browser's time goes by the number of corners, so points on a straight stretch are left out.
function path(points) {
  let [x0, y0] = points[0];
  let text = `M${x0},${y0}`;
  let [dx, dy, reach] = [0, 0, 0]; // the stretch's direction, and how far it has come
  for (let i = 1; i < points.length; i++) {
    const [x, y] = points[i];
    const along = (x - x0) * dx + (y - y0) * dy;
    if (reach && along >= reach && Math.abs((x - x0) * dy - (y - y0) * dx) < 2 * STRAY) reach = along;
    else {
      if (reach) ([x0, y0] = points[i - 1]), (text += `L${x0},${y0}`);
      reach = Math.hypot(x - x0, y - y0);
      [dx, dy] = [(x - x0) / reach, (y - y0) / reach];
    }
  }
  return points.length > 1 ? `${text}L${points.at(-1)}` : text;
}

// One element for each value. New ones copy the first.
function repeat(parent, attribute, values) {
  if (!parent?.firstChild) return values.length ? null : () => {};
  if (!values.length) return () => parent.replaceChildren();
  return () => {
    while (parent.children.length > values.length) parent.lastChild.remove();
    while (parent.children.length < values.length) {
      parent.append(Object.assign(parent.firstChild.cloneNode(), { __data__: parent.firstChild.__data__ }));
    }
    [...parent.children].forEach((child, i) => child.getAttribute(attribute) === values[i] || child.setAttribute(attribute, values[i]));
  };
}
