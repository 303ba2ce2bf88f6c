// The button that downloads an animation of a chart, with its zoom and its hidden lines.
import * as hub from "./hub.js";
import { download, requestFile } from "./save.js";

export default function ({ data, parentElement }) {
  const html = '<button type="button">Download</button><span role="alert"></span>';
  const [button, problem] = hub.once(parentElement, "live-link", html, () => {}).children;
  button.onclick = async () => {
    const chart = document.querySelector(`.live-chart[data-name="${data.chart}"]`);
    [button.disabled, button.textContent, problem.textContent] = [true, "Working…", ""];
    try {
      await download(await requestFile(chart, "animation", { slider: data.slider, ends: data.ends }), data.file);
    } catch (error) {
      problem.textContent = error.message;
    }
    [button.disabled, button.textContent] = [false, "Download"];
  };
}
