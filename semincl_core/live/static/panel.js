// Text that follows the sliders. A button in it carries the settings that it sets.
import * as hub from "./hub.js";
import * as views from "./views.js";

export default function ({ data, parentElement }) {
  const element = hub.once(parentElement, "live-panel", "", (element) => {
    element.classList.add(data.name);
    // A press may outlast the next redraw, which would swallow its click.
    element.onpointerdown = element.onclick = (event) => {
      const changes = (event.type !== "click" || !event.detail) && event.target.dataset.set;
      if (changes) hub.set(JSON.parse(changes));
    };
    let shown;
    const draw = ({ html, limits }) => {
      if (html !== shown) element.innerHTML = shown = html;
      if (Object.keys(limits).length) hub.setLimits(limits);
    };
    views.add((element.view = { element, name: data.name, draw, isPanel: true, isProgress: data.isProgress }));
  });
  element.view.board = data.board;
  views.advance();
}
