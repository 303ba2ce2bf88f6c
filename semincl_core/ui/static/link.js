// The link that restores what is on screen: every setting, and any zoom after the "#".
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
    const zoomed = [...document.querySelectorAll(".live-chart")].filter((chart) => chart.zoom);
    url.hash = new URLSearchParams(zoomed.map((chart) => [chart.dataset.name, chart.zoom.join("_")]));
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
