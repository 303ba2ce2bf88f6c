"""The progress bar of every command, and of `compare`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

_LOG_SECONDS = 10


@contextmanager
def progress_bar(is_shown: bool = True) -> Iterator[Callable[[str, float], None]]:
    """Yields a function that shows what is being done, and the finished share from 0 to 1.

    The bar is erased at the end. If the output goes to a log, it is written every ten seconds.
    """
    pause = 0 if sys.stderr.isatty() or "ipykernel" in sys.modules else _LOG_SECONDS
    layout = "{percentage:3.0f}% |{bar:20}| {elapsed} {desc}"
    timing = {"delay": pause, "mininterval": max(pause, 0.1), "miniters": 0}
    with tqdm(total=1.0, bar_format=layout, leave=False, disable=not is_shown, **timing) as bar:

        def show(doing: str, share: float) -> None:
            bar.set_description_str(doing, refresh=False)
            bar.update(share - bar.n)

        yield show
