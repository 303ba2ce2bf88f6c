import asyncio
import gzip
import json
from threading import Event

import pytest
from starlette.requests import Request

from semincl_core.experiments.settings import Settings
from semincl_core.figures.fit import fit_chart
from semincl_core.live import fairness, routes
from semincl_core.live.board import Board, Panel, View
from semincl_core.live.routes import _view


async def reply(board, name, want, body):
    async def receive():
        return {"type": "http.request", "body": body}

    place = {"board": board.token, "view": name, "want": want}
    scope = {"type": "http", "path_params": place, "headers": [(b"accept-encoding", b"gzip")]}
    return await _view(Request(scope, receive))


async def status(board, name, want, body=b'{"settings": {}}'):
    return (await reply(board, name, want, body)).status_code


def test_a_reply_leaves_out_only_what_the_browser_has():
    board = Board(Settings(), {"fit": View(fit_chart)})

    def ask(lambda1, **more):
        body = json.dumps({"settings": {"lambda1": lambda1}, **more}).encode()
        return asyncio.run(reply(board, "fit", "view", body)).body

    first, whole = json.loads(ask(0.1)), json.loads(ask(0.2))
    short = json.loads(gzip.decompress(ask(0.2, known=list(first["texts"]), far=True)))
    assert short | {"texts": whole["texts"]} == whole
    assert short["texts"] == {k: v for k, v in whole["texts"].items() if k not in first["texts"]}
    assert 0 < len(short["texts"]) < len(whole["texts"]) / 3


def test_unseen_charts_wait_only_while_another_visitor_does():
    released = Event()
    views = {
        "slow": View(lambda _: Panel(str(released.wait(30))), lane="main"),
        "quick": View(lambda _: Panel("")),
    }
    first, second = Board(Settings(), views), Board(Settings(), views)

    async def lecture():
        slow = asyncio.create_task(status(first, "slow", "view"))
        await asyncio.sleep(0)
        asks = [(second, "unseen"), (second, "view"), (first, "unseen")]
        meanwhile = [await status(board, "quick", want) for board, want in asks]
        released.set()
        return [*meanwhile, await slow, await status(second, "quick", "unseen")]

    assert asyncio.run(lecture()) == [503, 200, 200, 200, 200]


def test_views_that_were_slow_leave_the_main_lane_to_the_others(monkeypatch):
    monkeypatch.setattr(routes, "_SLOW_SECONDS", -1)  # Every view that has answered is slow.
    released = Event()
    views = {"chart": View(lambda _: Panel(str(released.wait(30))), lane="main")}
    slow = [Board(Settings(), views) for _ in range(4)]
    newcomer = Board(Settings(), {"chart": View(lambda _: Panel(""), lane="main")})

    async def lecture():
        released.set()
        for board in slow:
            await status(board, "chart", "view")
        released.clear()
        waiting = [asyncio.create_task(status(board, "chart", "view")) for board in slow]
        await asyncio.sleep(0)
        assert await status(newcomer, "chart", "view") == 200
        assert not any(task.done() for task in waiting)
        released.set()
        await asyncio.gather(*waiting)

    asyncio.run(lecture())


@pytest.mark.parametrize(
    "body",
    [
        b"[" * 30_000 + b"]" * 30_000,
        b'{"settings": {"pin": ' + b"[" * 5000 + b"]" * 5000 + b"}}",
        b'{"settings": {}, "pointer": [1' + b"0" * 400 + b", 0, 0]}",
        b'{"settings": {}, "zoom": [0, 1, NaN, 1]}',
        rb'{"settings": {"\ud800": 1}}',
        b"\xff",
    ],
    ids=["nested", "nested setting", "huge number", "not a number", "half a character", "bytes"],
)
def test_an_unreadable_request_gets_a_400(body):
    board = Board(Settings(), {"quick": View(lambda _: Panel(""))})
    assert asyncio.run(status(board, "quick", "view", body)) == 400


def test_a_slow_view_gives_way_while_another_visitor_drags(monkeypatch):
    monkeypatch.setattr(fairness, "_REST", 1e9)
    monkeypatch.setattr(fairness, "_dragging", {})
    monkeypatch.setitem(routes._SLOW_LANES, "main", fairness.SlowLane())
    views = {"chart": View(lambda _: Panel(""), lane="main")}
    slow, dragger = Board(Settings(), views), Board(Settings(), views)
    slow.slow_until["chart"] = float("inf")

    async def lecture():
        await status(dragger, "chart", "view")
        await status(slow, "chart", "view")
        waiting = asyncio.create_task(status(slow, "chart", "view"))
        finished, _ = await asyncio.wait([waiting], timeout=0.2)
        fairness._dragging.clear()
        return finished, await waiting

    assert asyncio.run(lecture()) == (set(), 200)
