"""The HTTP routes beside Streamlit's own: our scripts, Plotly's, and the boards' views."""

import asyncio
import gzip
import socket
import time
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from semincl_core.experiments.fields import SettingsError
from semincl_core.live import workers
from semincl_core.live.assets import takes_gzip
from semincl_core.live.board import BOARDS, Board, Panel, View, Work
from semincl_core.live.fairness import SlowLane, note_drag
from semincl_core.live.queries import Query, QueryError, animation, answer

STATIC = Path(__file__).parent / "static"
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
_FILES = {path.name: path for path in [*STATIC.glob("*.js"), PLOTLY]}
_MAX_REQUEST_BYTES = 64_000
# A visitor holds at most one place in a lane. With more places, threads would only compete for
# Python's interpreter lock.
_LANES = {"main": asyncio.Semaphore(3), "side": asyncio.Semaphore(2)}
# A view that has just been slow queues apart, so that quick views never wait behind it.
_SLOW_LANES = {"main": SlowLane(), "side": SlowLane()}
_SLOW_SECONDS = 0.3  # of processor time
_SLOW_REMEMBERED_SECONDS = 30
_WORKER_LANES: dict[str, SlowLane] = defaultdict(SlowLane)
_asking: list[str] = []  # the board of each request that runs or waits in a lane
# On a local network, compressing would take longer than sending.
_UNCOMPRESSED = {"Content-Encoding": "identity"}


def routes(root: str) -> list[Route]:
    prefix = root + "/live"
    return [
        Route(prefix + "/static/{name}", _static),
        Route(prefix + "/{board}/{view}/{want}", _view, methods=["POST"]),
    ]


async def _static(request: Request) -> Response:
    if (path := _FILES.get(request.path_params["name"])) is None:
        return PlainTextResponse("No such file.", 404)
    # These files change with an upgrade, and their addresses do not.
    headers = _without_delay(request) | _UNCOMPRESSED | {"Cache-Control": "no-cache"}
    return FileResponse(path, headers=headers, media_type="text/javascript")


async def _view(request: Request) -> Response:
    token, name, want = (request.path_params[part] for part in ("board", "view", "want"))
    if (board := BOARDS.get(token)) is None or (view := board.views.get(name)) is None:
        return PlainTextResponse("This page has expired. Reload it.", 404)
    try:
        query = Query.parse(await _body(request))
        if want == "unseen":
            if any(other != token for other in _asking):
                return PlainTextResponse("Charts in sight are drawn first.", 503)
            want = "view"
        if want == "animation":
            body = await _animation(board, view, query)
        else:
            if board.work and board.work.panel == name:
                await _advance(board, board.work, query)
            body = await _in_lane(board, name, want, query)
    except (QueryError, SettingsError) as error:
        return PlainTextResponse(str(error).encode(errors="replace"), 400)
    headers = _without_delay(request)
    if query.is_far and takes_gzip(request.scope):
        packed = await run_in_threadpool(gzip.compress, body.encode(), 1)
        return PlainTextResponse(packed, headers=headers | {"Content-Encoding": "gzip"})
    return PlainTextResponse(body, headers=headers | _UNCOMPRESSED)


def _without_delay(request: Request) -> dict[str, str]:
    """Make the reply leave at once, and return the headers that this needs.

    Streamlit's socket leaves Nagle's algorithm on, which holds a short body back for 40 ms. ASGI
    does not offer the socket, but Uvicorn has it. Otherwise, closing the connection sends the body.
    """
    try:
        connection = request.receive.__self__.transport.get_extra_info("socket")  # type: ignore[attr-defined]
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    except (AttributeError, OSError):
        return {"Connection": "close"}
    return {}


async def _body(request: Request) -> bytes:
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > _MAX_REQUEST_BYTES:
                raise QueryError("The request cannot be read: it is too long.")
    except ClientDisconnect:
        raise QueryError("The request was cut off.") from None
    return body


async def _in_lane(board: Board, name: str, want: str, query: Query) -> str:
    view = board.views[name]
    lane = view.lane if want in ("view", "pointer") else "side"
    is_slow = time.monotonic() < board.slow_until.get(name, 0)
    if lane == "main" and not (is_slow or board.work):
        note_drag(board.token)

    def timed_answer() -> str:
        start = time.thread_time()
        body = answer(board, view, board.settings_for(name, query.texts), want, query)
        if time.thread_time() - start > _SLOW_SECONDS:
            board.slow_until[name] = time.monotonic() + _SLOW_REMEMBERED_SECONDS
        return body

    _asking.append(board.token)
    try:
        place = _SLOW_LANES[lane].turn(board.token) if is_slow else _LANES[lane]
        async with board.locks[lane], place:
            return await run_in_threadpool(timed_answer)
    finally:
        _asking.remove(board.token)


async def _advance(board: Board, work: Work, query: Query) -> None:
    """Give the page's work a turn. New jobs get none, so that their bar shows at once."""

    def needs_turn() -> bool:
        settings, before = board.base.updated(query.texts), board.jobs
        board.jobs = work.jobs(settings)
        panel = board.views[work.panel].draw(settings)
        return set(board.jobs) == set(before) and isinstance(panel, Panel) and panel.unfinished

    async with board.locks["work"]:
        if await run_in_threadpool(needs_turn):
            async with _WORKER_LANES[board.jobs[0].WORKER].turn(board.token):
                await asyncio.wrap_future(workers.take_turn(board.jobs[0]))


async def _animation(board: Board, view: View, query: Query) -> str:
    async with board.locks["animation"]:
        make = await run_in_threadpool(animation, view, board.base.updated(query.texts), query)
        return await asyncio.wrap_future(workers.submit(make))
