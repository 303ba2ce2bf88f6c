// The static site. Links stay in this document, so that Python starts only once. Until it has,
// pages and figures come from the results that the build has saved.
import * as hub from "./hub.js";
import * as page from "./page.js";
import * as python from "./python.js";
import { mainDrawn } from "./views.js";

const { downloads, pages } = JSON.parse(document.querySelector("#manifest").textContent);
const root = new URL("..", import.meta.url);
const html = document.documentElement;

let visits = 0;
let saved; // the folder and the settings of the saved results that are on screen
let leaving = Promise.withResolvers(); // It ends the queries that wait for Python on a page.
const unanswered = new Set(); // presses and links whose effect is not on screen yet

const query = () => new URLSearchParams(location.search);
const isOn = (text) => ["true", "1"].includes(text?.toLowerCase());

// Some hosts leave out ".html", and most serve index.html for a folder.
function pageAt({ pathname, searchParams }) {
  const name = pathname.slice(root.pathname.length) || "index";
  const inFile = pathname.startsWith(root.pathname) ? pages.filter(({ file }) => [name, `${name}.html`].includes(file)) : [];
  const isLinked = ({ place }) => ["step", "screen"].every((part) => (place[part] ?? "1") === (searchParams.get(part) ?? "1"));
  return inFile.find(isLinked) ?? inFile[0];
}

const queryOf = (view, want, body) => ({
  page: view.board,
  view: view.name,
  want: want === "unseen" ? "view" : want,
  body,
  presents: page.state.isPresenting,
  tool: view.main ? page.tool : "",
});

hub.useTransport(async (view, want, body) => {
  const asked = queryOf(view, want, body);
  if (!python.isLive && asked.want === "view" && JSON.stringify(hub.texts()) === saved?.settings) {
    return fetch(new URL(`${saved.folder}/${view.name}.json`, import.meta.url));
  }
  const reply = python.call("ask", asked, !view.main && want !== "pointer").then(
    (text) => new Response(text),
    (error) => new Response(error.message, { status: 400 }),
  );
  return python.isLive ? reply : Promise.race([reply, leaving.promise]);
});

// Python answers in order, so only a change of page makes an answer too late.
async function tell(method, args, dims = false) {
  const visit = visits;
  if (dims) unanswered.add(args);
  html.classList.toggle("waiting", unanswered.size > 0);
  try {
    const state = JSON.parse(await python.call(method, args));
    if (visit !== visits) return;
    history.replaceState(null, "", `${location.pathname}${state.query && "?"}${state.query}${location.hash}`);
    show(state);
  } finally {
    unanswered.delete(args);
    html.classList.toggle("waiting", unanswered.size > 0);
  }
}

const show = (state) => page.show(state, query(), (kind, edit) => kind === "edit" && edit.texts && tell("edit", edit));

async function showSaved(name) {
  const [visit, folder] = [visits, `first/${name}${isOn(query().get("present")) ? "-large" : ""}`];
  const state = await (await fetch(new URL(`${folder}.json`, import.meta.url))).json();
  if (visit !== visits || python.isLive) return;
  leaving.resolve(Response.error());
  leaving = Promise.withResolvers();
  saved = { folder, settings: JSON.stringify(state.settings) };
  show({ ...state, heard: Infinity }); // Earlier edits are already on their way to Python.
}

// With `follows`, the visitor's settings come along to a page whose link has none.
async function visit(follows) {
  const { name, file } = pageAt(new URL(location)) ?? pages[0];
  const args = { file, query: location.search.slice(1), follows };
  const number = ++visits;
  if (!python.isLive) await showSaved(name).catch(() => {}); // Python will show the page if this cannot.
  if (number !== visits) return;
  unanswered.clear();
  const { settings = {} } = page.state;
  const differs = [...query()].some(([part, text]) => part in settings && text !== settings[part]);
  tell("visit", args, differs);
}

function go(url) {
  if (isOn(query().get("present"))) url.searchParams.set("present", "true");
  if (query().has("hide") && pageAt(url).file === page.state.file) url.searchParams.set("hide", query().get("hide"));
  history.pushState(null, "", url);
  scrollTo(0, 0);
  visit(true);
}

addEventListener("popstate", () => visit(false));
addEventListener("click", (event) => {
  const target = event.target.closest("a[href], button");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  hub.flush();
  if (target.dataset.tool) page.chooseTool(target.dataset.tool);
  else if (target.dataset.action) tell("press", { action: target.dataset.action, value: target.value }, true);
  else if (target.origin === location.origin && pageAt(new URL(target.href))) event.preventDefault(), go(new URL(target.href));
});
addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("#share")) document.querySelector("#share")?.removeAttribute("open");
});
addEventListener("change", ({ target }) => {
  if (target.name === "hide") page.mountAll();
  else if (target.id === "present") {
    const url = new URL(location);
    target.checked ? url.searchParams.set("present", "true") : url.searchParams.delete("present");
    history.replaceState(null, "", url);
    visit(true);
  } else if (target.dataset.setting) {
    // These may bring other defaults with them, so the charts wait for Python's word.
    const text = target.type === "checkbox" ? String(target.checked) : target.value;
    tell("edit", { serial: 0, texts: { [target.dataset.setting]: text } }, true);
  }
});

async function warmUp(call) {
  const name = document.querySelector(".live-chart")?.dataset.name;
  if (name) await call("ask", queryOf({ board: page.state.page, name }, "view", JSON.stringify({ settings: hub.texts() })));
}

await visit(false);
await mainDrawn(); // On a slow connection, the first figure gets all of it.
python.start(downloads, warmUp);
