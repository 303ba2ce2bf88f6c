"""The output folder of `semincl reproduce`, which later runs add to and never mix up."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from semincl_core.experiments.reproduce import plan
from semincl_core.experiments.reproduce.results import Results
from semincl_core.figures import images
from semincl_core.figures.reproduce import exhibits, files


class Folder:
    def __init__(self, path: Path) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self.path, self.store = path, path / "runs.sqlite"
        try:
            self._old = dict(json.loads((path / "settings.json").read_text("utf-8")))
        except (FileNotFoundError, TypeError, ValueError):
            self._old = {}

    def items_of(self, protocol: plan.Protocol, seed: int) -> list[str]:
        """What is here already with these settings."""
        is_same = self._has(protocol=asdict(protocol), seed=seed)
        return [item for item in plan.ITEMS if is_same and item in self._old.get("items", ())]

    def write(self, found: Results, left_out: dict[str, str], with_images: bool) -> dict[str, str]:
        """Write everything, and return what could not be written, with the reason."""
        names = (exhibits.CLAIMS, *found.settings["items"])
        shown = [exhibits.exhibit(found, name) for name in names if exhibits.can_show(found, name)]
        texts = {name: make() for each in shown for name, make in files.texts(each).items()}
        texts["report.html"] = files.report(found, shown, left_out)
        texts["settings.json"] = json.dumps(found.settings, indent=1, ensure_ascii=False)
        texts["runs.csv"] = found.scalars().to_csv(index=False, lineterminator="\n")
        self._set_aside_other_settings(found.settings)
        for each in shown:
            self._drop_outdated_images(each.name, texts[f"{each.name}.csv"])
        for name, text in texts.items():
            (self.path / name).write_text(text, encoding="utf-8")
        figures = {each.name: files.figure(each) for each in shown}
        reason = images.write_images(figures, self.path) if with_images else None
        return {"SVG, PDF and PNG": reason} if reason else {}

    def _has(self, **settings: Any) -> bool:
        return json.loads(json.dumps(settings)).items() <= self._old.items()

    def _set_aside_other_settings(self, new: dict[str, Any]) -> None:
        """Files that the new settings.json does not account for must not stand beside it."""
        if not (self.path / "settings.json").exists():
            return
        data = {name: new["data"].get(name) for name in self._old.get("data", ())}
        if self._has(data=data, **{key: new[key] for key in ("protocol", "seed", "versions")}):
            return
        earlier = Path(mkdtemp(prefix="earlier-", dir=self.path))
        kinds = ("html", "csv", "tex", *images.FORMATS)
        names = [f"{name}.{kind}" for name in exhibits.TITLES for kind in kinds]
        for name in (*names, "report.html", "runs.csv", "settings.json"):
            if (self.path / name).exists():
                (self.path / name).replace(earlier / name)
        print(f"Files from other settings are now in {earlier}", file=sys.stderr)

    def _drop_outdated_images(self, name: str, numbers: str) -> None:
        old = self.path / f"{name}.csv"
        if old.exists() and old.read_text("utf-8", "replace") != numbers:
            for kind in images.FORMATS:
                old.with_suffix(f".{kind}").unlink(missing_ok=True)
