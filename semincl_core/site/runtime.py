"""The parts of the site that others have made. The user's own pip and npm fetch them, once."""

import gzip
import json
import shutil
import subprocess
import sys
import tarfile
import zlib
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from platformdirs import user_cache_path

from semincl_core.site import SiteError

Files = dict[str, bytes]
"""Contents, by their relative paths."""
Say = Callable[[str], object]

_PYODIDE, _PLOTLY = "pyodide", "plotly.js-cartesian-dist-min"
_FONT, _LICENCE_TEXTS = "@fontsource-variable/source-sans-3", "spdx-license-list"
NPM = {_PYODIDE: "314.0.8", _PLOTLY: "4.1.1", _FONT: "5.3.2", _LICENCE_TEXTS: "6.12.0"}
WHEELS = {"numpy": "2.6.0", "contourpy": "1.4.0", "cachetools": "8.0.5"}
# The wheels must be built for this release of Pyodide.
_PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
_LIBRARIES = ("python_stdlib.zip", "packages.zip")
_UNUSED_FOLDERS = {"tests", "f2py", "include", "_examples"}
_PYODIDE_NOTICE = f"""\
Pyodide {NPM[_PYODIDE]} is made by the Pyodide contributors and Mozilla. It is included
under the Mozilla Public License 2.0. Its source is at https://github.com/pyodide/pyodide.

It contains Python, by the Python Software Foundation, and it is built with Emscripten and musl.
Their licences follow this one.

"""


def cache_folder() -> Path:
    return user_cache_path("semincl") / "site"


def fetch(say: Say) -> dict[str, Files]:
    """The files of each package, by its name."""
    wanted = {name: cache_folder() / f"{Path(name).name}-{v}" for name, v in (NPM | WHEELS).items()}
    missing = [name for name, archive in wanted.items() if not archive.exists()]
    commands = {name: _command(name) for name in missing}  # A missing tool is named at once.
    for name, command in commands.items():
        say(f"Fetching {name} {(NPM | WHEELS)[name]}")
        _download(name, command, wanted[name])
    return {name: _unpacked(name, archive) for name, archive in wanted.items()}


def python_files(packages: Mapping[str, Files], ours: bytes, say: Say) -> Files:
    """What a worker needs. The large files are compressed, since not every host would do that."""
    pyodide = packages[_PYODIDE]
    lock = json.loads(pyodide["pyodide-lock.json"]) | {"packages": {}}
    # Some hosts would unpack a file that ends in .gz.
    return {
        "pyodide.js.bin": gzip.compress(pyodide["pyodide.mjs"], mtime=0),
        "pyodide-lock.json": json.dumps(lock).encode(),
        "pyodide.asm.js.bin": gzip.compress(pyodide["pyodide.asm.mjs"], mtime=0),
        "pyodide.asm.wasm.bin": gzip.compress(pyodide["pyodide.asm.wasm"], 6, mtime=0),
    } | _libraries(packages, ours, say)


def page_files(packages: Mapping[str, Files]) -> Files:
    """Plotly's script, with only the kinds of chart that have x and y axes, and the font."""
    return {"plotly.min.js": packages[_PLOTLY]["plotly-cartesian.min.js"]} | {
        f"{letters}.woff2": packages[_FONT][f"files/source-sans-3-{letters}-wght-normal.woff2"]
        for letters in ("latin", "greek")
    }


def licences(packages: Mapping[str, Files]) -> dict[str, str]:
    """The licence of each part, by its name and version."""

    def standard(name: str) -> str:
        return json.loads(packages[_LICENCE_TEXTS][f"licenses/{name}.json"])["licenseText"]

    texts = {
        f"Pyodide {NPM[_PYODIDE]}": _PYODIDE_NOTICE + standard("MPL-2.0"),
        "Python": standard("Python-2.0.1"),
        "Emscripten and musl": standard("MIT").replace(
            "<year> <copyright holders>", "the authors of Emscripten, and the authors of musl"
        ),
        f"plotly.js {NPM[_PLOTLY]}": packages[_PLOTLY]["LICENSE"].decode(),
        "Source Sans 3": packages[_FONT]["LICENSE"].decode(),
    }
    for name, version in WHEELS.items():
        for path, content in packages[name].items():
            if own_path := path.partition(".dist-info/licenses/")[2]:
                texts[f"{name} {version}: {own_path}"] = content.decode()
    return texts


def zipped(files: Files) -> bytes:
    """The same files give the same bytes, so a browser's cache outlives a new build."""
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for path, content in sorted(files.items()):
            archive.writestr(ZipInfo(path), content, ZIP_DEFLATED)
    return buffer.getvalue()


def _libraries(packages: Mapping[str, Files], ours: bytes, say: Say) -> Files:
    """Python's library and the wheels, with bytecode for what the archive `ours` imports."""
    versions = "-".join([NPM[_PYODIDE], *WHEELS.values()])
    cached = {name: cache_folder() / f"compiled-{versions}-{name}" for name in _LIBRARIES}
    if not all(path.exists() for path in cached.values()):
        say("Compiling Python's library")
        modules = {
            path: content
            for name in WHEELS
            for path, content in packages[name].items()
            if path.endswith((".py", ".so")) and _UNUSED_FOLDERS.isdisjoint(path.split("/"))
        }
        files = packages[_PYODIDE] | {"packages.zip": zipped(modules), "semincl.zip": ours}
        with TemporaryDirectory(dir=cache_folder()) as folder:
            for name, content in files.items():
                Path(folder, name).write_bytes(content)
            script = shutil.copy(Path(__file__).with_name("precompile.mjs"), folder)
            problem = "Node.js could not run Python. Version 18 or newer is needed."
            _run([_program("node"), script, *_LIBRARIES], folder, problem)
            for name, path in cached.items():
                Path(folder, name).replace(path)
    return {name: path.read_bytes() for name, path in cached.items()}


def _program(name: str) -> str:
    if (path := shutil.which(name)) is None:
        raise SiteError(
            f"{name} is needed to prepare Python for the browser, and it is not on PATH. "
            "Install Node.js with npm, and try again."
        )
    return path


def _run(command: list[str], folder: str | None, problem: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise SiteError(f"{problem} It said:\n{done.stderr.strip()[-2000:]}")


def _command(name: str) -> list[str]:
    """It saves the package's archive in the folder that is added as its last argument."""
    if name in NPM:
        npm = _program("npm")
        return [npm, "pack", f"{name}@{NPM[name]}", "--loglevel=error", "--pack-destination"]
    if not find_spec("pip"):
        raise SiteError(
            "pip is needed to fetch NumPy for the browser, and this Python has none. "
            f"Run `{sys.executable} -m ensurepip`, and try again."
        )
    options = ("--quiet", "--no-deps", "--only-binary=:all:", *_PLATFORM, "--dest")
    return [sys.executable, "-m", "pip", "download", f"{name}=={WHEELS[name]}", *options]


def _download(name: str, command: list[str], archive: Path) -> None:
    archive.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=archive.parent) as folder:
        tool = "npm" if name in NPM else "pip"
        problem = f"{tool} could not fetch {name}. The first build needs a connection."
        _run([*command, folder], None, problem)  # The user's own folder may configure the tool.
        next(Path(folder).iterdir()).replace(archive)


def _unpacked(name: str, archive: Path) -> Files:
    try:
        if name in WHEELS:
            with ZipFile(archive) as wheel:
                return {path: wheel.read(path) for path in wheel.namelist()}
        # Unlike tarfile, gzip checks the sum at the end of the file.
        with tarfile.open(fileobj=BytesIO(gzip.decompress(archive.read_bytes()))) as package:
            return {
                member.name.removeprefix("package/"): file.read()
                for member in package
                if (file := package.extractfile(member))
            }
    except (BadZipFile, EOFError, gzip.BadGzipFile, tarfile.TarError, zlib.error):
        raise SiteError(
            f"The cached file {archive} is damaged. Delete it, and try again."
        ) from None
