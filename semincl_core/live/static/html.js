// HTML that Python has made and trusts. Streamlit's own element would strip MathML from it.
import * as hub from "./hub.js";

export default function ({ data, parentElement }) {
  const element = hub.once(parentElement, "live-html", "", (element) => element.classList.add(data.name));
  if (element.shown !== data.html) element.innerHTML = element.shown = data.html;
}
