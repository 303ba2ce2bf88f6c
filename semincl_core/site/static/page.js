// Shows the state that Python has given: its HTML, with a live component in each mount.
import * as hub from "./hub.js";
import chart from "./chart.js";
import link from "./link.js";
import panel from "./panel.js";
import slider from "./slider.js";

const COMPONENTS = { chart, link, panel, slider };
const main = document.querySelector("main");
const all = (selector) => [...document.querySelectorAll(selector)];

export let state = {};
export let tool = "";
let hidden = [];

export function chooseTool(chosen) {
  tool = chosen === tool ? "" : chosen;
  mountAll();
}

// On the same page, live elements stay, so that charts neither blink nor lose their zoom.
function replaceHtml(html, isSamePage) {
  const kept = new Map(isSamePage ? all("[data-mount]").map((mount) => [mount.dataset.mount, mount]) : []);
  const open = isSamePage ? all("details[open]").map(({ id }) => id) : [];
  const focused = document.activeElement?.id;
  main.innerHTML = html;
  for (const mount of all("[data-mount]")) if (kept.has(mount.dataset.mount)) mount.replaceWith(kept.get(mount.dataset.mount));
  for (const details of all("details")) details.open = open.includes(details.id);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  for (const step of all(".steps [aria-current]")) step.parentElement.scrollLeft = step.offsetLeft - 60; // on a phone
  if (!isSamePage || !all("[data-tool]").some((button) => button.dataset.tool === tool)) tool = "";
}

export function mountAll() {
  const hide = [...new Set([...hidden, ...all("[name=hide]:checked").map((box) => box.value)])].join();
  const extra = { ...state.place, hide, present: state.isPresenting ? "true" : "" };
  for (const parentElement of all("[data-mount]")) {
    const data = { ...JSON.parse(parentElement.dataset.mount), board: state.page, omit: state.omit, extra };
    // A chart moves no setting that the link hides.
    if (data.kind === "chart") data.pointer = data.hasPen ? !!tool : data.pointer && !data.moves.some((name) => hidden.includes(name));
    COMPONENTS[data.kind]({ data, parentElement });
  }
  for (const button of all("[data-tool]")) button.ariaPressed = button.dataset.tool === tool;
}

export function show(next, query, send) {
  const before = state;
  state = next;
  hidden = (query.get("hide") ?? "").split(",").map((name) => name.trim()).filter(Boolean);
  document.title = state.title;
  if (state.html !== before.html) replaceHtml(state.html, state.page === before.page);
  document.querySelector("#notices").innerHTML = state.notices;
  for (const anchor of all(".pages a")) anchor.ariaCurrent = anchor.getAttribute("href") === state.file ? "page" : null;
  for (const element of all("[data-control]")) element.hidden = hidden.includes(element.dataset.control);
  for (const element of all("[data-when]")) element.hidden = !state.facts.includes(element.dataset.when);
  for (const button of all("[data-needs]")) button.disabled = !state.facts.includes(button.dataset.needs);
  for (const box of all("#present")) box.checked = state.isPresenting;
  hub.default({ data: { ...state, board: state.page, revision: state.isPresenting }, setStateValue: send });
  mountAll();
}

hub.listen(main, () => {
  for (const control of all("[data-setting]")) {
    const text = hub.texts()[control.dataset.setting];
    if (control.type === "checkbox") control.checked = text === "true";
    else control.value = text;
  }
});
