"""Writing the site: its pages, its first results, and the Python that takes over from them."""

import json
import pickle
import re
import shutil
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from jinja2 import Template

from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.live.lessons import Lesson
from semincl_core.live.links import PRESENT
from semincl_core.site import SiteError, runtime
from semincl_core.site.pages import NAVIGATION
from semincl_core.site.runtime import Files, Say
from semincl_core.site.session import Session

_PACKAGE = Path(__file__).parents[1]
_LAYERS_IN_BROWSER = ("numerics", "data", "experiments", "figures", "live", "site")
_SHARED_STYLES = ("live.css", "teaching.css")
_LICENCES = "licences.html"
_SIGNATURE = '<meta name="generator" content="semincl site">'
_OUR_FOLDER = re.compile(r"semincl-(app|python)-[0-9a-f]{12}")


def build(folder: Path, lessons: Sequence[Lesson], say: Say) -> None:
    """Other files in the folder stay. If this fails, so does a site that was there before."""
    _check_folder(folder)
    _check_lessons(lessons)
    packages = runtime.fetch(say)
    ours = runtime.zipped(_modules() | {"lessons.pickle": pickle.dumps(lessons, 5)})
    python = runtime.python_files(packages, ours, say)
    say("Computing the first figures")
    session = Session(lessons)
    app = (
        _scripts() | runtime.page_files(packages) | _first_results(session) | {"semincl.zip": ours}
    )
    # A name that follows the contents keeps a browser from mixing two builds.
    app_name, python_name = _name("app", app), _name("python", python)
    downloads = {f"{python_name}/{name}": len(content) for name, content in python.items()}
    downloads[f"{app_name}/semincl.zip"] = len(ours)
    places = [
        {"name": page.name, "file": page.file, "place": page.place}
        for page in session.pages.values()
    ]
    shared = {
        "signature": _SIGNATURE,
        "app": app_name,
        "navigation": NAVIGATION,
        "scripts": [name for name in app if name.endswith(".js")],
        "styles": [*_SHARED_STYLES, "site.css"],
        "manifest": {"downloads": downloads, "pages": places},
    }
    pages = {
        file: _render("page.html", title=title, **shared) for file, title in NAVIGATION.items()
    }
    pages[_LICENCES] = _render(_LICENCES, licences=runtime.licences(packages), **shared)
    _publish(folder, {app_name: app, python_name: python}, pages)


def _check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise SiteError(f"{folder} is a file. Name a folder.")
    for page in (folder / name for name in (*NAVIGATION, _LICENCES)):
        if page.exists() and _SIGNATURE.encode() not in page.read_bytes():
            raise SiteError(
                f"{page} was not written by this command, so it is not replaced. "
                "Name another folder."
            )


def _check_lessons(lessons: Sequence[Lesson]) -> None:
    for lesson in lessons:
        for figure in filter(None, (screen.figure for screen in lesson.screens)):
            if isinstance(figure.settings, ElmSettings) and figure.settings.marks:
                raise SiteError(
                    f"The lesson “{lesson.title}” has a figure with `marks`, which only the app "
                    "can show. Use `n_labeled` and `n_links` instead."
                )


def _first_results(session: Session) -> Files:
    """Each page as it opens, and the answers of its views. They show until Python has started."""
    files = {}
    for page in session.pages.values():
        for presents, folder in ((False, page.name), (True, f"{page.name}-large")):
            state = session.visit(page.file, urlencode({**page.place, PRESENT: presents}))
            files[f"first/{folder}.json"] = json.dumps(state)
            body = json.dumps({"settings": state["settings"]})
            for view in page.layout_for(page.base).views:
                reply = session.ask(page.name, view, "view", body, presents, tool="")
                files[f"first/{folder}/{view}.json"] = reply
    return {path: text.encode() for path, text in files.items()}


def _scripts() -> Files:
    live, own = (_PACKAGE / layer / "static" for layer in ("live", "site"))
    paths = [*live.glob("*.js"), *(live / name for name in _SHARED_STYLES), *own.iterdir()]
    return {path.name: path.read_bytes() for path in sorted(paths) if path.suffix != ".html"}


def _modules() -> Files:
    paths = [path for layer in _LAYERS_IN_BROWSER for path in (_PACKAGE / layer).rglob("*.py")]
    return {
        path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes()
        for path in (_PACKAGE / "__init__.py", *paths)
    }


def _render(template: str, **values: object) -> bytes:
    source = (_PACKAGE / "site" / "static" / template).read_text("utf-8")
    return Template(source, autoescape=True, trim_blocks=True).render(values).encode()


def _name(kind: str, files: Files) -> str:
    digest = sha256()
    for path, content in sorted(files.items()):
        digest.update(path.encode() + content)
    return f"semincl-{kind}-{digest.hexdigest()[:12]}"


def _publish(folder: Path, folders: dict[str, Files], pages: Files) -> None:
    """All is written aside first. The old pages work until the new ones take their place."""
    files = {f"{name}/{path}": data for name, own in folders.items() for path, data in own.items()}
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".semincl-", dir=folder) as draft:
        for path, content in (files | pages).items():
            Path(draft, path).parent.mkdir(parents=True, exist_ok=True)
            Path(draft, path).write_bytes(content)
        for path in files:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
        for path in files | pages:
            Path(draft, path).replace(folder / path)
    for old in folder.iterdir():
        if _OUR_FOLDER.fullmatch(old.name) and old.name not in folders:
            shutil.rmtree(old)
