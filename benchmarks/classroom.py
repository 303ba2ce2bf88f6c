"""A class on one server, and the server's memory over many changes. Linux, loopback only.

    python benchmarks/classroom.py [class] [memory]

Each visitor is a real Streamlit session that does what the browser does after a slider moves: it
asks for the main chart, then for every other view, and reports the change to Streamlit.
"""

import asyncio
import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
from servers import APP, Server, serve
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from semincl_core.experiments.settings import FitSettings

PAGES = ("", "eight-gaussians", "hessian-bound")
SLIDERS = ("lambda1", "lambda2", "n_members", "n_unlabeled")


class Visitor:
    def __init__(self, server: Server, number: int) -> None:
        self.host, self.page = server.url.removeprefix("http://"), PAGES[number % len(PAGES)]
        self.random, self.query = random.Random(number), ""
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
        self.views = []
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
        elif data["kind"] in ("chart", "panel"):
            self.views.insert(0 if data.get("main") else len(self.views), data["name"])
            self.views += [data["name"] + "_backdrop"] * bool(data.get("backdrop"))

    def fetch_views(self, views: list[str], settings: dict) -> None:
        connection = HTTPConnection(self.host, timeout=120)
        for name in views:
            start, body = time.perf_counter(), json.dumps({"settings": settings})
            connection.request("POST", f"/live/{self.board}/{name}/view", body)
            response = connection.getresponse()
            assert response.status == 200, response.read()
            response.read()
            kind = "main chart" if name == views[0] else "other view"
            self.replies.append((kind, time.perf_counter() - start))
        connection.close()

    async def move(self, names: tuple[str, ...]) -> None:
        """Move one slider by up to ten stops."""
        name = self.random.choice(names)
        stops = FitSettings.declarations()[name].stops
        index = np.searchsorted(stops, float(self.settings[name])) + self.random.randint(-10, 10)
        edit = {name: str(stops[np.clip(index, 0, len(stops) - 1)])}
        wanted = self.settings | edit
        views = asyncio.to_thread(self.fetch_views, self.views.copy(), wanted)
        await asyncio.gather(views, self.rerun(edit))
        # Had anything of another visitor's leaked in, these would differ.
        assert all(float(self.settings[key]) == float(wanted[key]) for key in names)


async def classroom(server: Server, n_visitors: int = 30, n_moves: int = 20) -> None:
    async def take_part(visitor: Visitor) -> None:
        await asyncio.sleep(2 * visitor.random.random())
        for _ in range(n_moves):
            await asyncio.gather(visitor.move(SLIDERS), asyncio.sleep(2))

    visitors = [await Visitor(server, number).arrive() for number in range(n_visitors)]
    start = time.perf_counter()
    await asyncio.gather(*map(take_part, visitors))
    pace = (time.perf_counter() - start) / n_moves
    print(f"{n_visitors} visitors, one move each every {pace:.1f} s; no error, no foreign state")
    replies = [reply for visitor in visitors for reply in visitor.replies[1:]]
    for kind in ("main chart", "other view", "rerun", ""):
        seconds = np.array([taken for each, taken in replies if kind in each])
        median, p95 = 1e3 * np.percentile(seconds, [50, 95])
        share = np.mean(seconds < 1)
        print(f"  {kind or 'all':<11} median {median:.0f} ms, 95% {p95:.0f} ms, {share:.1%} in 1 s")


async def memory(server: Server, n_visitors: int = 100, n_moves: int = 20) -> None:
    print("changes, resident MB:", end="")
    for number in range(n_visitors):
        visitor = await Visitor(server, number).arrive()
        for _ in range(n_moves):
            await visitor.move((*SLIDERS, "alpha", "noise", "n_labeled", "data_seed"))
        await visitor.socket.close()
        if number % 10 == 9:
            pages = int(Path(f"/proc/{server.pid}/statm").read_text().split()[1])
            print(f" {(number + 1) * n_moves}: {pages * 4096 / 1e6:.0f},", end="", flush=True)
    print()


async def main(words: list[str]) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(32))
    for word, scenario in {"class": classroom, "memory": memory}.items():
        if not words or word in words:
            with serve(APP) as server:
                await scenario(server)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
