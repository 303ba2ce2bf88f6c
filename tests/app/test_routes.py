import asyncio
from threading import Event

import pytest
from starlette.requests import Request

from semincl_core.experiments.settings import Settings
from semincl_core.live.board import Board, Panel, View
from semincl_core.live.routes import _view


async def status(board, name, want, body=b'{"settings": {}}'):
    async def receive():
        return {"type": "http.request", "body": body}

    place = {"board": board.token, "view": name, "want": want}
    return (await _view(Request({"type": "http", "path_params": place}, receive))).status_code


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
