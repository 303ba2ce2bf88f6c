#!/usr/bin/env python
"""Slider-to-redraw latency of a LOCAL Streamlit app, in headless Chromium.

  slider_latency.py [name=]URL [[name=]URL ...] [-n 30] [--slider CSS] [--index 0]
  slider_latency.py --drag 4 URL ...       # real mouse drag; redraws per second

Several URLs are measured round-robin, so that their ratios survive a busy machine.
Needs `pip install playwright` and a chromium on PATH (or $CHROMIUM). The app needs no hooks.

Start  = timeStamp of a real arrow-key press on the slider.
Finish = (1) Streamlit's `script_finished` message has come over the websocket (not required if
         the key sent nothing), (2) no chart or text has changed in the DOM for --quiet ms.
         The time REPORTED is the second animation frame after the last such change (the
         frame holding it has been produced); the quiet wait is not counted.
A change that alters nothing on screen is counted under `miss`. Charts in iframes or shadow
roots are not seen (mount v2 components with isolate_styles=False).
The FIRST chart on the page is the main plot: `main` (ms until its new data are painted) and
redraws/s count it alone. `colours` is the time until its map, if it has one, first changes.
Columns: med/p95 ms until the whole page has settled; ratio to the first URL; first_msg/last_msg = key to first/last
websocket message handled (last_msg is late when the browser is busy); busy = browser main
thread ms; kB received; remount = chart divs replaced; blank = frames with a chart missing.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import sys
import time
from urllib.parse import urlparse

from playwright.async_api import async_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
HOOK = r"""
(() => {
  const now = () => performance.now(), plots = () => [...document.querySelectorAll('.js-plotly-plot')];
  const drawn = () => plots().filter(g => g.querySelector('.main-svg .trace, .main-svg .hm, .main-svg .contour, canvas')).length;
  const P = window.__probe = {};
  P.reset = () => Object.assign(P, {t0: null, sent: 0, first: null, last: null, done: null, bytes: 0, mut: null,
      painted: null, main: null, pending: 0, blank: 0, before: plots(), n0: drawn(), redraws: [], sig: sig(), map: map(), colours: null});
  const map = () => String(plots()[0]?._fullData?.find(t => t.z)?.z);
  const sig = () => { const g = plots()[0]; if (!g?._fullData) return null;   // data of the FIRST chart
    return g._fullData.map(t => { let a = t.z ?? t.y ?? []; if (a[0]?.length) a = a[a.length >> 1];
      let s = 0; for (let i = 0; i < a.length; i++) s += +a[i] || 0; return s; }).join(); };
  const finished = buf => {            // top-level protobuf field 6 of ForwardMsg = script_finished
    const b = new Uint8Array(buf); let i = 0;
    const v = () => { let r = 0, m = 1, c; do { c = b[i++]; r += (c & 127) * m; m *= 128; } while (c & 128); return r; };
    while (i < b.length) { const t = v(), w = t & 7;
      if (t >> 3 === 6) return v() !== 2;                       // 2 = ended early for a rerun
      if (w === 0) v(); else if (w === 2) { const n = v(); i += n; } else return false; }
    return false; };
  window.WebSocket = class extends WebSocket {
    constructor(...a) { super(...a); this.addEventListener('message', e => {
      if (!(e.data instanceof ArrayBuffer)) return;
      P.first ??= now(); P.last = now(); P.bytes += e.data.byteLength; if (finished(e.data)) P.done = now(); }); }
    send(d) { P.sent++; P.done = null; super.send(d); } };
  addEventListener('keydown', e => { P.t0 ??= e.timeStamp; }, true);
  new MutationObserver(ms => {
    if (!ms.some(m => { const e = m.target.nodeType === 1 ? m.target : m.target.parentElement;
      if (!e || e.closest('[data-testid=stSlider], .live-slider, .modebar-container')) return false;
      return e.closest('.js-plotly-plot') || (m.type !== 'attributes' && e.closest('[data-testid=stMain]')); })) return;
    P.mut = now(); P.pending++;
    requestAnimationFrame(() => { if (drawn() < P.n0 && P.lastBlank !== document.timeline.currentTime) {
        P.blank++; P.lastBlank = document.timeline.currentTime; }
      const s = sig(), moved = s !== null && s !== P.sig; if (moved) { P.sig = s; P.redraws.push(now()); }
      const coloured = P.colours === null && moved && map() !== P.map;
      requestAnimationFrame(() => { P.painted = now(); if (moved) P.main = now(); if (coloured) P.colours ??= now(); P.pending = Math.max(0, P.pending - 1); }); });
  }).observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
  P.wait = (quiet, limit) => new Promise(ok => { const s = now(); const h = setInterval(() => {
    const idle = !P.pending && P.painted && now() - Math.max(P.painted, P.last ?? 0) > quiet;
    const good = idle && (P.done || !P.sent) && drawn() >= P.n0;
    if (!good && now() - s < limit) return;
    clearInterval(h);
    ok({ok: !!good, total: P.painted - P.t0, main: (P.main ?? P.painted) - P.t0, colours: P.colours && P.colours - P.t0, first_msg: P.first ? P.first - P.t0 : 0, last_msg: P.last ? P.last - P.t0 : 0,
        kB: P.bytes / 1e3, blank: P.blank, remount: plots().filter(g => !P.before.includes(g)).length, sent: P.sent,
        epoch0: performance.timeOrigin + P.t0, redraws: P.redraws, painted: P.painted}); }, 25); });
  P.reset();
})()"""


async def open_app(browser, url, slider):
    if urlparse(url).hostname not in ("127.0.0.1", "localhost", "::1"):
        sys.exit(f"not a local URL: {url}")
    context = await browser.new_context(viewport={"width": 1500, "height": 900})
    page = await context.new_page()
    await page.add_init_script(HOOK)
    page.on("pageerror", lambda e: print("page error:", url, str(e)[:200], file=sys.stderr))
    await page.goto(url)
    await page.wait_for_selector(slider, state="attached", timeout=60000)
    await page.evaluate("__probe.wait(1000, 30000)")
    if errors := await page.locator("[data-testid=stException]").all_inner_texts():
        sys.exit(errors[0])
    cdp = await context.new_cdp_session(page)
    await cdp.send("Performance.enable")
    return page, cdp


async def step(page, cdp, handle, key, quiet):
    async def busy():
        return next(
            m["value"]
            for m in (await cdp.send("Performance.getMetrics"))["metrics"]
            if m["name"] == "TaskDuration"
        )

    await handle.focus()
    await page.evaluate("void __probe.reset()")
    b0 = await busy()
    await page.keyboard.press(key)
    r = await page.evaluate("q => __probe.wait(q, 10000)", quiet)
    return {**r, "busy": 1e3 * (await busy() - b0)}


async def drag(page, cdp, handle, seconds, quiet, back):
    """Drag at 60 mouse events/s without waiting for the page, as a hand does."""
    box = await handle.bounding_box()
    x0, y = box["x"] + box["width"] * (0.95 if back else 0.05), box["y"] + box["height"] / 2
    native = handle.locator("xpath=ancestor::*[@data-testid='stSlider']")
    if await native.count():  # st.slider: grab the thumb
        t = await handle.evaluate(
            "e => (e.closest('[style*=left]') ?? e).getBoundingClientRect().toJSON()"
        )
        x0, y, box = t["x"] + t["width"] / 2, t["y"] + t["height"] / 2, await native.bounding_box()
    x1 = box["x"] + box["width"] * (0.05 if back else 0.95)
    await page.mouse.move(x0, y)
    await page.mouse.down()
    await asyncio.sleep(0.7)
    t0 = await page.evaluate("(__probe.reset(), performance.now())")
    n, start, jobs = int(60 * seconds), time.perf_counter(), []
    for i in range(1, n + 1):  # not awaited: page.mouse would wait for each frame
        jobs.append(
            asyncio.ensure_future(
                cdp.send(
                    "Input.dispatchMouseEvent",
                    {
                        "type": "mouseMoved",
                        "x": x0 + (x1 - x0) * i / n,
                        "y": y,
                        "button": "left",
                        "buttons": 1,
                    },
                )
            )
        )
        await asyncio.sleep(max(0, start + i / 60 - time.perf_counter()))
    await asyncio.gather(*jobs)
    await page.mouse.move(x1, y)
    await page.mouse.up()
    r = await page.evaluate("q => __probe.wait(q, 20000)", max(quiet, 500))
    end = t0 + 1e3 * seconds
    return {
        "ok": r["ok"],
        "redraws/s": sum(t <= end for t in r["redraws"]) / seconds,
        "sent/s": r["sent"] / seconds,
        "settle_ms": max(r["redraws"], default=end) - end,
        "blank": r["blank"],
    }


async def main():
    ap = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    ap.add_argument("urls", nargs="+")
    ap.add_argument("-n", type=int, help="changes per URL (30), or drags (4)")
    ap.add_argument("--slider", default="input[type=range], [role=slider]")
    ap.add_argument("--index", type=int, default=0)
    ap.add_argument("--span", type=int, default=40, help="steps to the right before turning back")
    ap.add_argument("--quiet", type=int, default=200)
    ap.add_argument("--drag", type=float, metavar="SECONDS")
    ap.add_argument("--json")
    a = ap.parse_args()
    apps = dict((u, u) if u.startswith("http") else u.split("=", 1) for u in a.urls)
    out = {k: [] for k in apps}
    async with async_playwright() as pw:
        exe = (
            os.environ.get("CHROMIUM")
            or shutil.which("chromium")
            or shutil.which("chromium-browser")
        )
        browser = await pw.chromium.launch(executable_path=exe, args=FLAGS)
        pages = {k: await open_app(browser, u, a.slider) for k, u in apps.items()}
        warm = 0 if a.drag else 2
        for i in range(warm + (a.n or (4 if a.drag else 30))):
            for k, (p, cdp) in pages.items():
                h = p.locator(a.slider).nth(a.index)
                if a.drag:
                    r = await drag(p, cdp, h, a.drag, a.quiet, i % 2)
                else:
                    r = await step(
                        p, cdp, h, "ArrowLeft" if i // a.span % 2 else "ArrowRight", a.quiet
                    )
                if i >= warm:
                    out[k].append(r)
        await browser.close()
    cols = (
        ["redraws/s", "sent/s", "settle_ms", "blank"]
        if a.drag
        else ["main", "first_msg", "last_msg", "busy", "kB", "remount", "blank"]
    )
    print(
        f"{'':22}"
        + "".join(f"{c:>10}" for c in ([] if a.drag else ["med", "p95", "ratio"]) + cols + ["miss"])
    )
    base = None
    for k, rows in out.items():
        good = [r for r in rows if r["ok"]]
        if not good:
            print(f"{k:22} no redraw seen")
            continue
        line = f"{k[-22:]:22}"
        if not a.drag:
            t = sorted(r["total"] for r in good)
            med = statistics.median(t)
            base = base or med
            line += f"{med:10.0f}{t[min(len(t) - 1, int(0.95 * len(t)))]:10.0f}{med / base:10.2f}"
        print(
            line
            + "".join(f"{statistics.median(r[c] for r in good):10.1f}" for c in cols)
            + f"{len(rows) - len(good):10}"
        )
    if a.json:
        with open(a.json, "w") as f:
            json.dump(out, f)


if __name__ == "__main__":
    asyncio.run(main())
