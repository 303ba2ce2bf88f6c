"""The HTTP routes beside Streamlit's own: our scripts, Plotly's, and the boards' views."""

import asyncio
import json
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from semincl_core.experiments.fields import SettingsError, as_text
from semincl_core.figures.chart import Chart
from semincl_core.figures.encoding import dumps
from semincl_core.live.board import BOARDS, Pointer, View
from semincl_core.live.wire import encode

STATIC = Path(__file__).parent / "static"
_FILES = {path.name: path for path in STATIC.glob("*.js")} | {
    "plotly.min.js": Path(str(files("plotly") / "package_data" / "plotly.min.js"))
}
_MAX_REQUEST_BYTES = 64_000
# Main charts never queue behind other work, and a visitor holds one place in a lane at most.
# More places would only have the threads fight over the interpreter.
_LANES = {"main": asyncio.Semaphore(3), "side": asyncio.Semaphore(2), "long": asyncio.Semaphore(2)}
_asking: list[str] = []  # the board of each request that runs or waits
# Compressing would take longer than sending.
_UNCOMPRESSED = {"Content-Encoding": "identity"}


class _BadRequest(ValueError):
    pass


def routes(base_path: str) -> list[Route]:
    prefix = "/".join(["", *filter(None, [base_path.strip("/")]), "live"])
    return [
        Route(prefix + "/static/{name}", _static),
        Route(prefix + "/{board}/{view}/{want}", _view, methods=["POST"]),
    ]


async def _static(request: Request) -> Response:
    if (path := _FILES.get(request.path_params["name"])) is None:
        return PlainTextResponse("No such file.", 404)
    # A versioned address never changes its content; the rest must follow an upgrade.
    caching = "max-age=31536000, immutable" if request.url.query else "no-cache"
    headers = _UNCOMPRESSED | {"Cache-Control": caching}
    return FileResponse(path, headers=headers, media_type="text/javascript")


async def _view(request: Request) -> Response:
    board = BOARDS.get(request.path_params["board"])
    if board is None or (view := board.views.get(request.path_params["view"])) is None:
        return PlainTextResponse("This page has expired. Reload it.", 404)
    try:
        texts, pointer = await _read(request)
        settings = board.base.updated(texts)
        want = request.path_params["want"]
        if want == "unseen" and any(token != board.token for token in _asking):
            return PlainTextResponse("Other visitors are waiting for what they can see.", 503)
        lane = view.lane if want in ("view", "pointer") else "side"
        _asking.append(board.token)
        try:
            async with board.turns[lane], _LANES[lane]:
                body = await run_in_threadpool(answer, view, settings, want, pointer)
        finally:
            _asking.remove(board.token)
    except (_BadRequest, SettingsError) as error:
        return PlainTextResponse(str(error), 400)
    # Streamlit's socket leaves Nagle's algorithm on, which on a kept connection holds a short body
    # back for 40 ms. Closing sends it at once.
    return PlainTextResponse(body, headers=_UNCOMPRESSED | {"Connection": "close"})


async def _read(request: Request) -> tuple[dict[str, str], Pointer]:
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > _MAX_REQUEST_BYTES:
                raise ValueError("it is too long")
        message = json.loads(body)
        x, y, is_press = map(float, message.get("pointer", (0, 0, 0)))
        if not np.isfinite([x, y]).all():
            raise ValueError("the pointer is nowhere")
        texts = {name: str(text) for name, text in message["settings"].items()}
    except (AttributeError, ClientDisconnect, KeyError, TypeError, ValueError) as error:
        raise _BadRequest(f"The request cannot be read: {error}") from None
    return texts, Pointer(x, y, bool(is_press))


def answer(view: View, settings: Any, want: str, pointer: Pointer) -> str:
    if want in ("view", "unseen"):
        return dumps(encode(view.draw(settings)))
    if want == "script" and view.script:
        return view.script(settings)
    if want == "figure" and view.whole:
        return dumps(view.whole(settings).standalone())
    if want == "csv" and view.whole:
        return view.whole(settings).to_frame().to_csv(index=False)
    if want == "pointer" and view.on_pointer and isinstance(chart := view.draw(settings), Chart):
        place = float(chart.x.value(pointer.x)), float(chart.y.value(pointer.y))
        changes = view.on_pointer(settings, Pointer(*place, pointer.is_press))
        return dumps({name: as_text(value) for name, value in changes.items()})
    raise _BadRequest(f"This view has no {want[:20]!r}.")
