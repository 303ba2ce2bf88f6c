// The link that restores what is on screen: every setting, and zooms and hidden lines after the "#".
import * as hub from "./hub.js";

export default function ({ data, parentElement }) {
  const html = '<input type="text" readonly aria-label="Link"><button type="button">Copy link</button>';
  const element = hub.once(parentElement, "live-link", html, (element) => {
    hub.listen(element, () => element.show());
    // A closed popover stays mounted, and the zoom may have changed meanwhile.
    new IntersectionObserver(() => element.show()).observe(element);
  });
  const [box, button] = element.children;
  element.show = () => {
    const parts = Object.entries({ ...hub.texts(), ...data.extra });
    const url = new URL(location.pathname, location.href);
    url.search = new URLSearchParams(parts.filter(([name, text]) => text && !data.omit.includes(name)));
    const views = new URLSearchParams();
    for (const { dataset, zoom, hiddenLines } of document.querySelectorAll(".live-chart")) {
      if (zoom) views.append(dataset.name, zoom.join("_"));
      for (const line of hiddenLines) views.append(`${dataset.name}.hidden`, line);
    }
    url.hash = views;
    if (box.value !== url.href) [box.value, button.textContent] = [url.href, "Copy link"];
  };
  button.onclick = () => {
    element.show();
    box.select();
    // Unlike navigator.clipboard, this also works on a classroom's plain http address.
    if (document.execCommand("copy")) button.textContent = "Copied";
  };
  element.show();
}
