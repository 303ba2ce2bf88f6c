// Keeps views up to date in two lanes, one request in flight in each, so that the main chart
// never waits for the others.
import * as hub from "./hub.js";

const RETRY_MS = 1000;
const QUICK_MS = 60; // A view slower than this waits for the hand to rest.
const PAUSE = 4; // During a drag, the side lane idles this many times as long as it has worked.

const views = new Set();
const busy = { main: false, side: false };
let waiting = [];
let sideFreeAt = 0;

const frame = () => new Promise(requestAnimationFrame);
const isStale = (view) => view.board === hub.board() && view.shown !== hub.fingerprint();
const isWaiting = (view) => view.isFailing || (view.isPutOff && !view.element.isOnScreen);
const isOpen = (view) => isStale(view) && view.element.checkVisibility() && !isWaiting(view);
const markStale = (view) => view.element.classList.toggle(view.isBackdrop ? "stale-backdrop" : "stale", isStale(view));
const mainView = () => [...views].find((view) => view.main && isOpen(view));

function noteSight(entries) {
  for (const entry of entries) entry.target.isOnScreen = entry.isIntersecting;
  advance();
}
// A chart that shows only its title at the foot of the window is not yet in sight.
const sight = new IntersectionObserver(noteSight, { rootMargin: "0px 0px -70px 0px" });

export function add(view) {
  views.add(Object.assign(view, { cost: 0, doneAt: 0 }));
  sight.observe(view.element);
}

export const mainDrawn = () => new Promise((resolve) => (mainView() ? waiting.push(resolve) : resolve()));

export function advance() {
  for (const view of views) {
    if (view.element.isConnected) markStale(view);
    else views.delete(view), sight.unobserve(view.element), view.close?.();
  }
  if (!busy.main && mainView()) runMain(mainView());
  else if (!busy.main) runSide();
}

async function runMain(view, ahead) {
  busy.main = true;
  const next = await refresh(view, ahead);
  busy.main = false;
  waiting.splice(0).forEach((resolve) => resolve());
  if (mainView()) runMain(mainView(), mainView() === view ? next : undefined);
  await frame(); // The main chart is on screen before another may use the browser's time.
  runSide();
}

async function runSide() {
  if (busy.side) return;
  const isWatchingMain = [...views].some((view) => view.main && view.element.isOnScreen);
  const mayFollow = (view) => (view.isBackdrop || view.cost < QUICK_MS) && performance.now() > sideFreeAt;
  const isDue = (view) => hub.isResting || (view.element.isOnScreen && (!isWatchingMain || mayFollow(view)));
  const [view] = [...views]
    .filter((view) => !view.main && isOpen(view) && isDue(view))
    .sort((a, b) => !a.element.isOnScreen - !b.element.isOnScreen || a.doneAt - b.doneAt);
  if (!view) return;
  busy.side = true;
  await refresh(view);
  busy.side = false;
  sideFreeAt = view.doneAt + PAUSE * Math.min(view.cost, QUICK_MS);
  advance();
}

function retryLater(view, flag) {
  view[flag] = true;
  setTimeout(() => ((view[flag] = false), advance()), RETRY_MS);
}

function request(view) {
  // A busy server puts off charts that are out of sight. Panels also mark the sliders.
  const isUnseen = !view.main && !view.isPanel && view.element.isOnScreen === false;
  const reply = hub.ask(view, isUnseen ? "unseen" : "view");
  reply.catch(() => {}); // One that was asked ahead may never be awaited.
  return { asked: hub.fingerprint(), isUnseen, reply };
}

async function refresh(view, ahead) {
  const start = performance.now();
  const { asked, isUnseen, reply } = ahead ?? request(view);
  let next;
  try {
    const response = await reply;
    if (isUnseen && response.status === 503) return retryLater(view, "isPutOff");
    const isExpired = response.status === 404;
    if (isExpired) hub.wake();
    if (!response.ok) throw Object.assign(new Error(await response.text()), { isFinal: !isExpired });
    const content = await response.json();
    // In a drag, the server works on the next picture while the browser paints this one.
    if (view.main && asked !== hub.fingerprint() && isOpen(view)) next = request(view);
    if (view.element.isConnected) await view.draw(content);
    view.shown = content.unfinished ? null : asked;
    view.element.classList.toggle("unfinished", !!content.unfinished);
    delete view.element.dataset.problem;
  } catch (error) {
    if (error.isFinal) view.shown = asked;
    else retryLater(view, "isFailing");
    view.element.dataset.problem = error.isFinal ? error.message : "Waiting for the server…";
  }
  markStale(view);
  view.doneAt = performance.now();
  view.cost = view.doneAt - start;
  return next;
}

hub.listen(document.body, advance);
