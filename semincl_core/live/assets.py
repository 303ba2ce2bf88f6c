"""Large scripts, compressed once. Streamlit would send its own as they are, which is 3 MB."""

import gzip
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

_TYPES = {".js": "text/javascript", ".css": "text/css"}


class CompressedAssets:
    """Answers for these paths. Each file's address must change whenever its content does."""

    def __init__(self, app: ASGIApp, files: Mapping[str, Path]) -> None:
        self.app, self.files = app, files

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        file = self.files.get(scope["path"]) if scope.get("method") == "GET" else None
        if file is None or not takes_gzip(scope):
            await self.app(scope, receive, send)
            return
        headers = {
            "Content-Encoding": "gzip",
            "Vary": "Accept-Encoding",
            "Cache-Control": "max-age=31536000, immutable",
        }
        body = await run_in_threadpool(_compressed, file)
        await Response(body, 200, headers, _TYPES[file.suffix])(scope, receive, send)


def takes_gzip(scope: Scope) -> bool:
    return "gzip" in Headers(scope=scope).get("Accept-Encoding", "")


@cache
def _compressed(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), 6)
