import json
import pickle
import re
import subprocess
import sys
from html import unescape

import pytest

from semincl_core.live.lessons.reader import read_lesson, read_lessons
from semincl_core.site.pages import NAVIGATION
from semincl_core.site.session import Session

# Every chart that a page or a lecturer's lesson can show, on a curve and on classes.
IN_BROWSER = """
import sys
import semincl_core.numerics
semincl_core.numerics.IN_BROWSER = True
before = set(sys.modules)

from semincl_core.site.session import Session
from semincl_core.experiments.demos import DEMOS
from semincl_core.experiments.elm_settings import ElmSettings
from semincl_core.experiments.settings import Settings
from semincl_core.live.lessons.views import CHARTS_FOR

Session.load(sys.argv[1]).visit("playground.html", "")
for name in ("sinc", "gaussians"):
    settings = Settings.of(dataset=name, n_members=3, n_labeled=30, n_unlabeled=20)
    for figure in CHARTS_FOR[Settings].values():
        if figure.suits(DEMOS[name]):
            figure.draw(settings)
for figure in CHARTS_FOR[ElmSettings].values():
    figure.draw(ElmSettings(n_unlabeled=50, features="sigmoid"))
files = {name: getattr(module, "__file__", "") or "" for name, module in sys.modules.items()}
print(*{name.split(".")[0] for name in files.keys() - before if "-packages" in files[name]})
"""


@pytest.fixture(scope="module")
def lessons():
    return read_lessons()


@pytest.fixture
def session(lessons):
    return Session(lessons)


def test_what_runs_in_the_browser_needs_only_the_packages_that_are_there(lessons, tmp_path):
    (saved := tmp_path / "lessons").write_bytes(pickle.dumps(lessons))
    done = subprocess.run([sys.executable, "-c", IN_BROWSER, saved], capture_output=True, text=True)
    assert done.stderr == ""
    assert set(done.stdout.split()) - {"semincl_core"} == {"numpy", "contourpy", "cachetools"}


def test_settings_follow_from_page_to_page_and_a_link_replaces_them(session):
    session.visit("index.html", "")
    assert session.edit(7, {"n_members": "9", "noise": "0.5"})["heard"] == 7
    state = session.visit("eight-gaussians.html", "present=1", follows=True)
    assert state["query"] == "present=true&n_members=9"
    assert session.visit("index.html", "", follows=True)["settings"]["noise"] == "0.5"
    assert session.visit("index.html", "lambda1=1", follows=True)["query"] == "lambda1=1"


@pytest.mark.parametrize(
    ("file", "query", "words"),
    [
        ("index.html", "lambda1=<b>", "malformed"),
        ("index.html", "<b>=1", "not settings"),
        ("index.html", "hide=<b>", "does not have"),
        ("lessons.html", "step=<b>", "does not exist"),
    ],
)
def test_a_faulty_link_is_explained_in_plain_text(session, file, query, words):
    notices = session.visit(file, query)["notices"]
    assert words in notices
    assert "<b>" not in notices


def test_every_link_leads_to_a_page_of_the_site(lessons):
    own = read_lesson("# Links\n\nSee [the map](./hessian-bound?alpha=1) or [a sweep](./sweep).")
    session, htmls = Session([*lessons, own]), []
    for page in session.pages.values():
        layout = page.layout_for(page.base)
        htmls.append(layout.html)
        if "lesson_text" in layout.views:
            reply = session.ask(page.name, "lesson_text", "view", '{"settings": {}}', False, "")
            htmls.append(json.loads(reply)["html"])
    assert '<a href="hessian-bound.html?alpha=1">the map</a> or a sweep.' in htmls[-1]
    for address in set(re.findall('href="(.*?)"', "".join(htmls))):
        file, _, query = unescape(address).partition("?")
        assert file in NAVIGATION
        assert session.visit(file, query)["notices"] == ""
