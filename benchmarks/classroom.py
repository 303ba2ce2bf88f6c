"""A class on one server, and the server's memory over many changes. Linux, loopback only.

    python benchmarks/classroom.py [class] [memory] [largest]

Each visitor is a real Streamlit session that does what the browser does after a slider moves: it
asks for the main chart, then for every other view, and reports the change to Streamlit. Views that
are still waiting at the next move are dropped, as the browser drops them. Visitors see the top of
their page, and ask again each second for the charts below it that the server has put off.
"""

import asyncio
import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
from servers import APP, Server, serve
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

PAGES = ("", "eight-gaussians", "hessian-bound", "ssl-elm")
PACE_SECONDS = 2
_TALL = "all charts in sight"
LARGEST = "n_members=100&n_unlabeled=5000&n_labeled=2000&min_centres=12&max_centres=12"


class Visitor:
    def __init__(
        self, server: Server, number: int, page: str, query: str = "", sees_all: bool = False
    ) -> None:
        self.sees_all = sees_all or page == "ssl-elm"  # whose charts all fit on the screen
        self.host, self.page = server.url.removeprefix("http://"), page
        self.random, self.query = random.Random(number), query
        self.stops: dict[str, list[float]] = {}
        self.dropped: list[bool] = []  # for each view, whether it was out of sight
        self.replies: list[tuple[str, float]] = []

    async def arrive(self) -> "Visitor":
        url = f"ws://{self.host}/_stcore/stream"
        self.socket = await connect(url, max_size=None, proxy=None, open_timeout=60)
        await self.rerun(None)
        return self

    async def rerun(self, edit: dict | None) -> None:
        start, message = time.perf_counter(), BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = self.page, self.query
        if edit:
            widget = message.rerun_script.widget_states.widgets.add(id=self.hub_id)
            widget.json_value = json.dumps({"edit": {"serial": time.time(), "texts": edit}})
        await self.socket.send(message.SerializeToString())
        self.views, self.unseen = [], set()
        while not (reply := ForwardMsg.FromString(await self.socket.recv())).HasField(
            "script_finished"
        ):
            element = reply.delta.new_element
            assert not element.HasField("exception"), element.exception.message
            if reply.HasField("page_info_changed"):
                self.query = reply.page_info_changed.query_string
            if element.HasField("bidi_component"):
                self.note(element.bidi_component.id, json.loads(element.bidi_component.json))
        self.replies.append(("rerun", time.perf_counter() - start))

    def note(self, identity: str, data: dict) -> None:
        if data["kind"] == "hub":
            self.hub_id, self.board, self.settings = identity, data["board"], data["settings"]
        elif data["kind"] == "slider":
            self.stops[data["name"]] = data["stops"]
        elif data["kind"] in ("chart", "panel"):
            self.views.insert(0 if data.get("main") else len(self.views), data["name"])
            self.views += [data["name"] + "_backdrop"] * bool(data.get("backdrop"))
            if data["kind"] == "chart" and not (data["main"] or self.sees_all):
                self.unseen.add(data["name"])

    def fetch_views(self, views: list[str], unseen: set[str], body: str, deadline: float) -> None:
        connection = HTTPConnection(self.host, timeout=120)
        queue = [(name, 0.0) for name in sorted(views, key=unseen.__contains__)]
        for name, due in queue:
            if max(due, time.perf_counter()) > deadline:
                self.dropped.append(name in unseen)
                continue
            time.sleep(max(due - time.perf_counter(), 0))
            start, want = time.perf_counter(), "unseen" if name in unseen else "view"
            connection.request("POST", f"/live/{self.board}/{name}/{want}", body)
            response = connection.getresponse()
            text = response.read()
            if response.status == 503:  # No reply to count: it comes at once, and shows nothing.
                queue.append((name, time.perf_counter() + 1))
                continue
            assert response.status == 200, text
            self.replies.append(("main" if name == views[0] else want, time.perf_counter() - start))
        connection.close()

    async def move(self, names: list[str], deadline: float = np.inf) -> None:
        """Move one slider by up to ten stops."""
        stops = self.stops[name := self.random.choice(names)]
        index = np.searchsorted(stops, float(self.settings[name])) + self.random.randint(-10, 10)
        edit = {name: str(stops[np.clip(index, 0, len(stops) - 1)])}
        wanted = self.settings | edit
        body = json.dumps({"settings": wanted})
        views = asyncio.to_thread(self.fetch_views, self.views, self.unseen, body, deadline)
        await asyncio.gather(views, self.rerun(edit))
        # Had anything of another visitor's leaked in, these would differ.
        assert all(float(self.settings[key]) == float(wanted[key]) for key in self.stops)


async def take_part(visitor: Visitor, n_moves: int) -> None:
    due = time.perf_counter() + PACE_SECONDS * visitor.random.random()
    for _ in range(n_moves):
        await asyncio.sleep(due - time.perf_counter())
        await visitor.move(list(visitor.stops)[:4], due := due + PACE_SECONDS)


async def classroom(server: Server, n_visitors: int = 30, n_moves: int = 15) -> None:
    print("ms, median and 95%    main chart   all replies  within 1 s  drawn: in sight, unseen")
    classes = {"all four pages": PAGES} | {f"/{page}": (page,) for page in PAGES}
    for title, pages in (classes | {_TALL: PAGES}).items():
        visitors = [
            await Visitor(server, n, pages[n % len(pages)], sees_all=title == _TALL).arrive()
            for n in range(n_visitors)
        ]
        await asyncio.gather(*(take_part(visitor, n_moves) for visitor in visitors))
        await asyncio.gather(*(visitor.socket.close() for visitor in visitors))
        kinds, seconds = map(
            np.array, zip(*(r for v in visitors for r in v.replies[1:]), strict=True)
        )
        times = [np.percentile(each, [50, 95]) for each in (seconds[kinds == "main"], seconds)]
        was_unseen = np.concatenate([visitor.dropped for visitor in visitors])
        drawn = np.isin(kinds, ["main", "view"]).sum(), np.sum(kinds == "unseen")
        lost = np.sum(was_unseen == 0), np.sum(was_unseen)
        print(
            f"{title:<18}",
            *(f"{1e3 * each:6.0f}" for each in np.ravel(times)),
            f"{np.mean(seconds < 1):11.1%}",
            *(f"{a / (a + b):12.0%}" for a, b in zip(drawn, lost, strict=True) if a + b),
            flush=True,
        )


async def memory(server: Server, n_visitors: int = 100, n_moves: int = 20, query: str = "") -> None:
    pages = PAGES[:3] if query else PAGES
    print("changes, resident MB:", end="")
    for number in range(1, n_visitors + 1):
        visitor = await Visitor(server, number, pages[number % len(pages)], query).arrive()
        for _ in range(n_moves):
            await visitor.move(["data_seed"] if query else list(visitor.stops))
        await visitor.socket.close()
        if number % (n_visitors // 10) == 0:
            resident = int(Path(f"/proc/{server.pid}/statm").read_text().split()[1]) * 4096
            print(f" {number * n_moves}: {resident / 1e6:.0f},", end="", flush=True)
    print()


async def main(words: list[str]) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(32))
    largest = partial(memory, n_visitors=10, n_moves=4, query=LARGEST)
    for word, scenario in {"class": classroom, "memory": memory, "largest": largest}.items():
        if not words or word in words:
            with serve(APP) as server:
                await scenario(server)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
