// Keeps views up to date. The main chart, backdrops, other views and the progress panel each have a
// lane with one request in flight, so that the main chart never waits for the others. In a drag,
// the main lane has several.
import * as hub from "./hub.js";

const RETRY_MS = 1000;
const LATE_MS = 600; // A view that has waited this long for a new picture is dimmed.
const QUICK_MS = 60; // A view slower than this waits for the hand to rest.
const PAUSE = 4; // During a drag, a side lane idles this many times as long as it has worked.
const FAR_MS = 40; // From this round trip on, replies are compressed and more requests overlap.
const MOST_AHEAD = 4;

const views = new Set();
const busy = { main: false, backdrop: false, side: false, progress: false };
let waiting = [];
const freeAt = { backdrop: 0, side: 0 };
let roundTrip = Infinity; // the quickest so far
let ahead = []; // requests for the main chart, oldest first
let turns = 0; // Each reply of a progress panel is a turn of work, after which every view is redrawn.

const frame = () => new Promise(requestAnimationFrame);
const isBehindWork = (view) => (view.isProgress ? view.unfinished : view.turn !== turns);
const isStale = (view) => view.board === hub.board() && (view.shown !== hub.fingerprint() || isBehindWork(view) || view.isRough);
const isRoughEnough = (view) => view.isRough && !hub.isResting && view.shown === hub.fingerprint();
const isWaiting = (view) => view.isFailing || isRoughEnough(view) || (view.isPutOff && !view.element.isOnScreen);
// Asking for visibility makes the browser lay the page out, which a view on screen can be spared.
const isOpen = (view) => isStale(view) && !isWaiting(view) && (view.element.isOnScreen || view.element.checkVisibility());
const mainView = () => [...views].find((view) => view.main && isOpen(view));

function markStale(view) {
  view.element.classList.toggle(view.isBackdrop ? "stale-backdrop" : "stale", isStale(view));
  // A view that only waits for more results is not dimmed.
  view.element.classList.toggle("unfinished", view.shown === hub.fingerprint() && isStale(view));
  if (isStale(view)) view.lateTimer ??= setTimeout(() => markLate(view, true), LATE_MS);
  else markLate(view, false);
}

// A delayed transition in CSS would do the same, but costs the browser a layer in every frame.
function markLate(view, isLate) {
  if (!isLate) view.lateTimer = clearTimeout(view.lateTimer);
  view.isLate = isLate;
  view.element.classList.toggle("late", (view.element.views ?? [view]).some((layer) => layer.isLate));
}

function noteSight(entries) {
  for (const entry of entries) entry.target.isOnScreen = entry.isIntersecting;
  advance();
}
// A chart that shows only its title at the foot of the window is not yet in sight.
const sight = new IntersectionObserver(noteSight, { rootMargin: "0px 0px -70px 0px" });

export function add(view) {
  views.add(Object.assign(view, { cost: 0, doneAt: 0, isRough: false }));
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
  else if (roundTrip > FAR_MS && roundTrip < Infinity) askAhead(MOST_AHEAD, roundTrip / MOST_AHEAD);
  // A browser that follows a mouse is slow to hand over replies, so even near ones must overlap.
  else if (ahead[0].view.cost < 2 * QUICK_MS) askAhead(2);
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

// In a drag, the server works on the next picture while this one travels or is painted.
function askAhead(most, pause = 0) {
  const last = ahead.at(-1);
  if (!last || ahead.length >= most || last.asked === hub.fingerprint() || !isOpen(last.view)) return;
  if (performance.now() - last.sentAt >= pause) ahead.push(request(last.view));
}

async function runMain(view) {
  busy.main = true;
  if (ahead[0]?.view !== view) ahead = [request(view)];
  await refresh(view, ahead[0]);
  // Older pictures must not follow one that shows the current settings.
  ahead = isOpen(view) ? ahead.slice(1) : [];
  busy.main = false;
  waiting.splice(0).forEach((resolve) => resolve());
  if (mainView()) runMain(mainView());
  await frame(); // The main chart is on screen before another may use the browser's time.
  runSide();
}

const runSide = () => Object.keys(freeAt).forEach(runLane);

async function runLane(lane) {
  if (busy[lane]) return;
  const isWatchingMain = [...views].some((view) => view.main && view.element.isOnScreen);
  const mayFollow = (view) => (view.isBackdrop || view.cost < QUICK_MS) && performance.now() > freeAt[lane];
  const isDue = (view) => hub.isResting || (view.element.isOnScreen && (!isWatchingMain || mayFollow(view)));
  const [view] = [...views]
    .filter((view) => !view.main && !view.isProgress && lane === (view.isBackdrop ? "backdrop" : "side"))
    .filter((view) => isDue(view) && isOpen(view))
    .sort((a, b) => !a.element.isOnScreen - !b.element.isOnScreen || a.doneAt - b.doneAt);
  if (!view) return;
  busy[lane] = true;
  await refresh(view);
  busy[lane] = false;
  freeAt[lane] = view.doneAt + PAUSE * Math.min(view.cost, QUICK_MS);
  advance();
}

function retryLater(view, flag) {
  view[flag] = true;
  setTimeout(() => ((view[flag] = false), advance()), RETRY_MS);
}

function request(view) {
  // A busy server puts off charts that are out of sight. Panels also mark the sliders.
  const isUnseen = !view.main && !view.isPanel && view.element.isOnScreen === false;
  const isRough = !!view.isBackdrop && !hub.isResting; // The whole picture follows when the hand rests.
  const [known, sentAt] = [view.texts ?? {}, performance.now()];
  const reply = hub.ask(view, isUnseen ? "unseen" : "view", { known: Object.keys(known), far: roundTrip > FAR_MS, moving: isRough });
  const timed = () => (roundTrip = Math.min(roundTrip, performance.now() - sentAt));
  reply.then(timed, () => {}); // One that was asked ahead may never be awaited.
  return { view, asked: hub.fingerprint(), turn: turns, isUnseen, isRough, known, sentAt, reply };
}

// A chart's reply names its parts by their digests, and leaves out the texts that we already have.
function completed({ layout, traces, texts }, known) {
  const digests = [layout, ...traces.flatMap(Object.values)];
  return Object.fromEntries(digests.map((digest) => [digest, texts[digest] ?? known[digest]]));
}

async function refresh(view, { asked, turn, isUnseen, isRough, known, reply } = request(view)) {
  const start = performance.now();
  try {
    const response = await reply;
    if (isUnseen && response.status === 503) return retryLater(view, "isPutOff");
    const isExpired = response.status === 404;
    if (isExpired) hub.wake();
    if (!response.ok) throw Object.assign(new Error(await response.text()), { isFinal: !isExpired });
    const content = await response.json();
    if (content.texts) view.texts = content.texts = completed(content, known);
    if (view.main) askAhead(2);
    if (view.element.isConnected) await view.draw(content);
    Object.assign(view, { shown: asked, turn, isRough, unfinished: !!content.unfinished });
    delete view.element.dataset.problem;
    if (view.main) markLate(view, false);
  } catch (error) {
    if (error.isFinal) Object.assign(view, { shown: asked, turn, isRough: false, unfinished: false });
    else retryLater(view, "isFailing");
    view.element.dataset.problem = error.isFinal ? error.message : "Waiting for the server…";
  }
  markStale(view);
  view.doneAt = performance.now();
  view.cost = view.doneAt - start;
}

hub.listen(document.body, advance);
