"""The output folder of `semincl sweep` and `semincl reproduce`.

New files are first written to a draft folder. We then save a list of the moves that take all the
old files out and bring all the new files in. If the process is killed during these moves, the next
run finishes them. So old and new files are never mixed.
"""

import json
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from semincl_core.data.files import remove_stale_drafts, write_text
from semincl_core.experiments.store import RunStore, open_store

HOW_TO_RESUME = "The finished work is saved. Run the same command again to resume."
_DRAFT = ".draft.partial"
_MOVES = f"{_DRAFT}/moves.json"
_MANIFEST = ".manifest.json"  # It lists the files, and the keys of the runs that they show.


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    store: RunStore
    file_names: Collection[str]  # all that the command can write; other files are never touched

    def shows_other_runs(self, run_keys: Collection[str]) -> bool:
        """Whether the files here show any run that is not among these."""
        shown = self._manifest().get("runs")
        return bool(self._old_files()) and (shown is None or not set(shown) <= set(run_keys))

    @contextmanager
    def replacing_files(self, run_keys: Collection[str]) -> Iterator[Path]:
        """Yields an empty folder for the new files, which show the runs with these keys.

        The old files move to `earlier-N`, unless the new files hold everything that they held.
        """
        (draft := self.path / _DRAFT / "new").mkdir(parents=True)
        yield draft
        old, new = self._old_files(), sorted(path.name for path in draft.iterdir())
        write_text(draft / _MANIFEST, json.dumps({"files": new, "runs": sorted(run_keys)}))
        keeps_old = self.shows_other_runs(run_keys) or not set(old) <= set(new)
        unused = (name for n in count(1) if not (self.path / (name := f"earlier-{n}")).exists())
        aside = next(unused) if keeps_old else f"{_DRAFT}/old"
        moves = [(name, f"{aside}/{name}") for name in (*old, _MANIFEST) if self._has(name)]
        moves += [(f"{_DRAFT}/new/{name}", name) for name in (_MANIFEST, *new)]
        write_text(self.path / _MOVES, json.dumps(moves))
        _finish_moves(self.path)
        if keeps_old:
            print(f"The files of an earlier run are now in {self.path / aside}", file=sys.stderr)

    def _manifest(self) -> dict[str, list[str]]:
        return json.loads((self.path / _MANIFEST).read_bytes()) if self._has(_MANIFEST) else {}

    def _old_files(self) -> list[str]:
        names = {*self.file_names, *self._manifest().get("files", ())}
        return sorted(path.name for path in self.path.iterdir() if path.name in names)

    def _has(self, name: str) -> bool:
        return (self.path / name).exists()


@contextmanager
def open_folder(path: Path, file_names: Collection[str]) -> Iterator[OutputFolder]:
    """Locks the folder, and cleans up after a run that was killed."""
    with open_store(path) as store:
        _finish_moves(path)
        remove_stale_drafts(path)
        try:
            yield OutputFolder(path, store, file_names)
        finally:
            _finish_moves(path)


def _finish_moves(folder: Path) -> None:
    """Makes the remaining moves. A draft without a list of moves is incomplete, so we delete it."""
    if (moves := folder / _MOVES).exists():
        for names in json.loads(moves.read_bytes()):
            source, target = (folder / name for name in names)
            if source.exists() and not target.exists():
                target.parent.mkdir(exist_ok=True)
                source.rename(target)
        moves.unlink()
    shutil.rmtree(folder / _DRAFT, ignore_errors=True)
