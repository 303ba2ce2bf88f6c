import asyncio
from threading import Event

from starlette.requests import Request

from semincl_core.experiments.settings import Settings
from semincl_core.live.board import Board, Panel, View
from semincl_core.live.routes import _view


async def status(board, name, want):
    async def receive():
        return {"type": "http.request", "body": b'{"settings": {}}'}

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
