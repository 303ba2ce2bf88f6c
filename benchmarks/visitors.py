"""Real Streamlit sessions that ask of a server what a browser would, without drawing anything.

After a slider moves, a visitor asks for the main chart, then for every other view, and reports the
change to Streamlit. Views that are still waiting at the next move are dropped, as the browser drops
them. Visitors see the top of their page, and ask again each second for the charts below it that
the server has put off.
"""

import asyncio
import json
import random
import time
from http.client import HTTPConnection

import numpy as np
import requests
from servers import Server
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Common_pb2 import FileUploaderState, UploadedFileInfo
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class Visitor:
    def __init__(
        self, server: Server, number: int, page: str, query: str = "", sees_all: bool = False
    ) -> None:
        self.sees_all = sees_all or page == "ssl-elm"  # whose charts all fit on the screen
        self.host, self.page = server.url.removeprefix("http://"), page
        self.random, self.query = random.Random(number), query
        self.uploader_id = ""
        self.stops: dict[str, list[float]] = {}
        self.dropped: list[bool] = []  # for each view, whether it was out of sight
        self.replies: list[tuple[str, float]] = []

    async def arrive(self) -> "Visitor":
        url = f"ws://{self.host}/_stcore/stream"
        self.socket = await connect(
            url, max_size=None, proxy=None, open_timeout=60, ping_interval=None
        )
        await self.rerun(None)
        return self

    async def rerun(self, edit: dict | None, file: FileUploaderState | None = None) -> None:
        start, message = time.perf_counter(), BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = self.page, self.query
        if edit:
            widget = message.rerun_script.widget_states.widgets.add(id=self.hub_id)
            widget.json_value = json.dumps({"edit": {"serial": time.time(), "texts": edit}})
        if file:
            widget = message.rerun_script.widget_states.widgets.add(id=self.uploader_id)
            widget.file_uploader_state_value.CopyFrom(file)
        await self.socket.send(message.SerializeToString())
        self.views, self.unseen = [], set()
        while not (reply := await self.receive()).HasField("script_finished"):
            element = reply.delta.new_element
            assert not element.HasField("exception"), element.exception.message
            if reply.HasField("new_session"):
                self.session_id = reply.new_session.initialize.session_id
            if element.HasField("file_uploader") and not self.uploader_id:
                self.uploader_id = element.file_uploader.id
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
            if data.get("isProgress"):
                self.progress = data["name"]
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

    async def upload(self, content: bytes) -> None:
        """The server must run with --server.enableXsrfProtection false."""
        message = BackMsg()
        message.file_urls_request.request_id = "upload"
        message.file_urls_request.session_id = self.session_id
        message.file_urls_request.file_names.append("table.csv")
        await self.socket.send(message.SerializeToString())
        while not (reply := await self.receive()).HasField("file_urls_response"):
            pass
        (urls,) = reply.file_urls_response.file_urls
        with requests.Session() as http:
            http.trust_env = False
            address, files = (
                f"http://{self.host}{urls.upload_url}",
                {"file": ("table.csv", content)},
            )
            (await asyncio.to_thread(http.put, address, files=files)).raise_for_status()
        file = UploadedFileInfo(name="table.csv", file_id=urls.file_id, file_urls=urls)
        await self.rerun(None, FileUploaderState(uploaded_file_info=[file]))

    def watch_one_turn(self) -> bool:
        """Ask for the progress panel and then for every other view. False if the job is done."""
        body = json.dumps({"settings": self.settings})
        connection = HTTPConnection(self.host, timeout=600)
        connection.request("POST", f"/live/{self.board}/{self.progress}/view", body)
        response = connection.getresponse()
        text = response.read()
        assert response.status == 200, text
        is_unfinished = json.loads(text)["unfinished"]
        others = [name for name in self.views if name != self.progress]
        self.fetch_views(others, self.unseen, body, time.perf_counter() + 0.9)
        return is_unfinished

    async def receive(self) -> ForwardMsg:
        return ForwardMsg.FromString(await self.socket.recv())
