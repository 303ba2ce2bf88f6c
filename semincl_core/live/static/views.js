// Keeps views up to date. The main chart, the other views and the progress panel each have a lane
// with one request in flight, so that the main chart never waits for the others.
import * as hub from "./hub.js";

const RETRY_MS = 1000;
const QUICK_MS = 60; // A view slower than this waits for the hand to rest.
const PAUSE = 4; // During a drag, the side lane idles this many times as long as it has worked.

const views = new Set();
const busy = { main: false, side: false, progress: false };
let waiting = [];
let sideFreeAt = 0;
let turns = 0; // Each reply of a progress panel is a turn of work, after which every view is redrawn.

const frame = () => new Promise(requestAnimationFrame);
const isBehindWork = (view) => (view.isProgress ? view.unfinished : view.turn !== turns);
const isStale = (view) => view.board === hub.board() && (view.shown !== hub.fingerprint() || isBehindWork(view));
const isWaiting = (view) => view.isFailing || (view.isPutOff && !view.element.isOnScreen);
const isOpen = (view) => isStale(view) && view.element.checkVisibility() && !isWaiting(view);
const mainView = () => [...views].find((view) => view.main && isOpen(view));

function markStale(view) {
  view.element.classList.toggle(view.isBackdrop ? "stale-backdrop" : "stale", isStale(view));
  // A view that only waits for more results is not dimmed.
  view.element.classList.toggle("unfinished", view.shown === hub.fingerprint() && isStale(view));
}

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
  runProgress();
}

async function runProgress() {
  const view = [...views].find((view) => view.isProgress && isOpen(view));
  if (!view || busy.progress || !hub.isResting) return;
  busy.progress = true;
  await refresh(view);
  busy.progress = false;
  turns++;
  advance();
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
    .filter((view) => !view.main && !view.isProgress && isOpen(view) && isDue(view))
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
  return { asked: hub.fingerprint(), turn: turns, isUnseen, reply };
}

async function refresh(view, ahead) {
  const start = performance.now();
  const { asked, turn, isUnseen, reply } = ahead ?? request(view);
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
    Object.assign(view, { shown: asked, turn, unfinished: !!content.unfinished });
    delete view.element.dataset.problem;
  } catch (error) {
    if (error.isFinal) Object.assign(view, { shown: asked, turn, unfinished: false });
    else retryLater(view, "isFailing");
    view.element.dataset.problem = error.isFinal ? error.message : "Waiting for the server…";
  }
  markStale(view);
  view.doneAt = performance.now();
  view.cost = view.doneAt - start;
  return next;
}

hub.listen(document.body, advance);
