"""What we add to Streamlit's server: the live routes, a check of host names, and housekeeping."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from semincl_core.live import workers
from semincl_core.live.assets import CompressedAssets
from semincl_core.live.routes import PLOTLY, routes
from semincl_core.ui.uploads import free_abandoned

_HOUSEKEEPING_SECONDS = 15


def options() -> dict[str, Any]:
    """The keywords of `st.App`."""
    root = ("/" + st.get_option("server.baseUrlPath").strip("/")).rstrip("/")
    return {
        "routes": routes(root),
        "middleware": [
            Middleware(TrustedHostMiddleware, _host_names(), www_redirect=False),
            Middleware(CompressedAssets, _assets(root)),
        ],
        "lifespan": _housekeeping,
    }


def _assets(root: str) -> dict[str, Path]:
    """Plotly's script, and Streamlit's scripts and styles, by their addresses."""
    folder = Path(st.__file__).parent / "static"
    files = [*folder.glob("static/js/*.js"), *folder.glob("static/css/*.css")]
    own = {f"{root}/{file.relative_to(folder).as_posix()}": file for file in files}
    return own | {f"{root}/live/static/{PLOTLY.name}": PLOTLY}


def _host_names() -> list[str]:
    """A foreign site could point its own name at 127.0.0.1, and so use a server on loopback."""
    address = st.get_option("server.address")
    if not _is_loopback(address):
        return ["*"]
    chosen = [st.get_option("browser.serverAddress"), *st.get_option("server.allowedHosts")]
    return ["localhost", "127.0.0.1", "[::1]", address, *chosen]


def _is_loopback(address: str | None) -> bool:
    try:
        return ip_address(address or "").is_loopback
    except ValueError:
        return address == "localhost"


@asynccontextmanager
async def _housekeeping(app: object) -> AsyncIterator[None]:
    async def repeat() -> None:
        while True:
            await asyncio.sleep(_HOUSEKEEPING_SECONDS)
            free_abandoned()

    task = asyncio.create_task(repeat())
    yield
    task.cancel()
    workers.shut_down()
