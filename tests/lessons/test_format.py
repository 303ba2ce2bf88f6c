"""A lecturer's own lessons."""

import pytest

from semincl_core.cli import app as command
from semincl_core.live.lessons.reader import FOLDER_VARIABLE, CourseError, read_lessons
from semincl_core.live.lessons.views import figure_text
from tests.app.harness import board, draw_all, run_page

LESSON = """# Moons

Some *prose* with $x^2$, for $5 or $6.

```figure
chart: fit
settings:
  dataset: moons
  n_members: 3
sliders: [lambda1]
text: The error is {error}, or {error at lambda1=1}.
goal: error < 2
```

```predict
question: Why?
options: [Yes, No]
answer: Yes
because: It is so.
```
"""


def read(folder, text, encoding="utf-8"):
    (folder / "mine.md").write_bytes(text.encode(encoding))
    return read_lessons(folder)


def test_a_folder_replaces_our_lessons(tmp_path, monkeypatch):
    (lesson,) = read(tmp_path, LESSON)
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in lesson.screens[0].prose
    assert "for $5 or $6" in lesson.screens[0].prose
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    app = run_page("lessons")
    assert (board(app).base.dataset, board(app).base.n_members) == ("moons", 3)
    assert "The error is <b>" in draw_all(app)["lesson_text"].html


def test_a_file_saved_on_windows_is_the_same_lesson(tmp_path):
    assert read(tmp_path, LESSON.replace("\n", "\r\n"), "utf-8-sig") == read(tmp_path, LESSON)


def test_lesson_10_follows_lesson_9(tmp_path):
    for number in (10, 9):
        (tmp_path / f"{number}.md").write_text(f"# {number}\n\nText")
    assert [lesson.title for lesson in read_lessons(tmp_path)] == ["9", "10"]


def test_a_second_figure_starts_a_screen_at_its_heading(tmp_path):
    (lesson,) = read(tmp_path, LESSON + "\n## Two\n\nMore\n\n```figure\nchart: map\n```\n")
    assert [screen.figure.charts for screen in lesson.screens] == [("fit",), ("map",)]
    assert lesson.screens[1].prose.startswith("<h2>Two</h2>")


@pytest.mark.parametrize(
    ("right", "wrong", "line", "cause"),
    [
        ("# Moons", "Moons", 1, "starts with its title"),
        ("$x^2$", "$\\frak{x$", 3, "cannot be typeset"),
        ("$x^2$", "\n$\\nonsense x$", 4, "cannot be typeset"),
        ("*prose*", "![a](picture.png)", 3, "cannot show an image"),
        ("chart: fit", "chart: fat", 6, "no chart 'fat'"),
        ("chart: fit", "chart: error_along_x", 6, "does not suit moons"),
        ("chart: fit", "chart: [fit, ssl_elm]", 6, "cannot stand beside"),
        ("chart: fit\n", "", 5, "needs the entry “chart”"),
        ("n_members: 3", "n_members: 300", 9, "from 1 to 100"),
        ("n_members: 3", "members: 3", 9, "not a setting"),
        ("sliders:", "slider:", 10, "entries of this block"),
        ("[lambda1]", "[dataset]", 10, "no slider 'dataset'"),
        ("{error},", "{eror},", 11, "'eror' is not a number"),
        ("{error},", "{},", 11, "is not a number"),
        ("lambda1=1", "lambda1=9", 11, "from 0 to 4.5"),
        ("The error is", "Note: it is", 11, "not YAML"),
        ("error < 2", "small error", 12, "compares two numbers"),
        ("answer: Yes", "answer: Maybe", 18, "one of the options"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(tmp_path, right, wrong, line, cause):
    with pytest.raises(CourseError, match=f"^mine.md, line {line}: .*{cause}"):
        read(tmp_path, LESSON.replace(right, wrong))


def test_the_command_and_the_page_name_a_mistake(tmp_path, monkeypatch):
    with pytest.raises(SystemExit, match=r"no \.md file"):
        command.main(["--lessons", str(tmp_path)])
    (tmp_path / "mine.md").write_bytes("# One\n\nCafé".encode("cp1252"))
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    assert "mine.md, line 3: This is not UTF-8" in run_page("lessons").code[0].value


@pytest.mark.parametrize(
    "markup",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1))",
        "$\\text{<img src=x>}$",
        "$\\href{javascript:alert(1)}{a}$",
    ],
)
def test_html_in_a_lesson_stays_text(tmp_path, markup):
    text = LESSON.replace("*prose*", markup).replace("Why?", f"A {markup}")
    ((screen,),) = (
        each.screens for each in read(tmp_path, text.replace("The error", f"A {markup}"))
    )
    html = screen.prose + figure_text(screen.figure, screen.figure.settings).html
    assert not any(part in html for part in ("<script", "<img", 'href="javascript'))
