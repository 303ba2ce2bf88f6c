"""Starting the app, or the plain app that it is measured against, on loopback."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

APP = Path(__file__).parents[1] / "app.py"
YARDSTICKS = Path(__file__).parent / "yardsticks"
PLAIN_APP = YARDSTICKS / "plain_app.py"


class Server(NamedTuple):
    url: str
    pid: int

    def megabytes(self) -> float:
        """The resident memory of the server and its worker processes. Linux only."""
        pids, pages = [str(self.pid)], 0
        for children in Path(f"/proc/{self.pid}/task").glob("*/children"):
            with suppress(OSError):  # The thread has just ended.
                pids += children.read_text().split()
        for pid in pids:
            with suppress(OSError):
                pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        return pages * 4096 / 1e6


@contextmanager
def serve(script: Path, *flags: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    command = [sys.executable, "-m", "streamlit", "run", script.name, *flags]
    command += ["--server.address", address[0], "--server.port", str(address[1])]
    command += [
        "--server.headless",
        "true",
        "--logger.level",
        "error",
        "--browser.gatherUsageStats",
        "false",
    ]
    process = subprocess.Popen(command, cwd=script.parent, stdout=subprocess.DEVNULL)
    try:
        while process.poll() is None:
            with suppress(OSError), socket.create_connection(address):
                break
            time.sleep(0.01)
        yield Server(f"http://{address[0]}:{address[1]}", process.pid)
    finally:
        process.terminate()
        process.wait()
