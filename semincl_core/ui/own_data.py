"""The views of the page "Your data": predictions, live sliders and sweeps."""

from functools import partial
from html import escape
from io import BytesIO
from pathlib import PurePath

import streamlit as st

from semincl_core.data.tables import TableError
from semincl_core.data.tables.writer import write_table
from semincl_core.experiments.own_data import live, wording
from semincl_core.experiments.own_data.analysis import AUTOMATIC, FOREST, LABELED_ONLY, analysis_of
from semincl_core.experiments.own_data.examples import EXAMPLES
from semincl_core.experiments.own_data.live import OwnDataSettings
from semincl_core.experiments.own_data.study import Study
from semincl_core.figures import diversity, own_data, style
from semincl_core.live.board import Panel
from semincl_core.live.routes import STATIC
from semincl_core.live.verdict import verdict
from semincl_core.ui import sweep
from semincl_core.ui.controls import MAIN_SLIDERS, folded, presets, sliders
from semincl_core.ui.own_data_form import for_page, study_form
from semincl_core.ui.page import Page
from semincl_core.ui.plane import stability_map

VIEWS = PREDICTIONS, SLIDERS, SWEEP = "Predictions", "Live sliders", "Sweep"
_FOLDED = ("alpha", "n_labeled", "min_centres", "max_centres", "data_seed", "network_seed")
_LOOKS = {AUTOMATIC: style.SEMINCL, LABELED_ONLY: style.WITHOUT_LAMBDA2, FOREST: style.NCL}
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 8, 8


class OwnPage(Page[OwnDataSettings]):
    """Its settings hold the data, so the form that chooses the data has to run before them."""

    def __init__(self, title: str, caption: str) -> None:
        st.html(STATIC / "own_data.css")
        top = st.container(key="own-top")
        controls, self.results = self.columns(title, caption)
        self.above_form = controls.container(key="own-live")
        base = OwnDataSettings()
        try:
            with controls.container(key="own-form"):
                base = OwnDataSettings.starting_on(study_form())
        except TableError as error:
            with self.results:
                _show_problem(str(error))
        with top:
            super().__init__("your-data", base, store="your-data")
        if base.data is None:
            st.stop()


def choose_view(page: OwnPage) -> str:
    return st.segmented_control(
        "View",
        VIEWS,
        default=PREDICTIONS,
        required=True,
        key="own-view",
        label_visibility="collapsed",
        on_change=page.change,
        args=({}, ["stopped"]),
        persist_state="session",
    )


def downloads(study: Study) -> None:
    st.space("stretch")
    stem = PurePath(study.name).stem
    for kind, label in {"csv": "Download predictions", "xlsx": "As xlsx"}.items():
        make = partial(_predictions_file, study, kind)
        st.download_button(label, make, f"{stem}-predictions.{kind}", on_click="ignore")


def show_reading(study: Study) -> None:
    read = wording.how_read(study.table)
    if study.is_example:
        read = f"From scikit-learn; data by {EXAMPLES[study.name].credit}. {read}"
    notes = "".join(f" <mark>{for_page(note)}</mark>" for note in wording.notes(study))
    task = escape(wording.task(study))
    st.html(f'<p class="own-reading">{task}<br><span>{escape(read)}</span>{notes}</p>')


def _show_problem(message: str) -> None:
    st.html(f'<p class="own-problem" role="alert">{for_page(message)}</p>')


def predictions(page: OwnPage) -> None:
    page.panel(own_scores, lane="long")
    left, right = st.columns([1.25, 1])
    with left:
        layers = own_data.projected_labels, own_data.projected_predictions
        page.chart(own_data.projection, main=True, height=400, layers=layers)
    with right:
        page.chart(
            own_data.predicted_against_actual, height=400, work=lambda s: analysis_of(s.study)
        )
    page.panel(own_preview)
    with st.expander("How each column was read"):
        study = page.settings.study
        rows = [[study.target.name, wording.contents(study.target), "target"]]
        for column in study.columns:
            use = f"left out: {column.left_out}" if column.left_out else "input"
            rows.append([column.name, wording.contents(column), use])
        st.html(_table(["Column", "Holds", "Used as"], rows))


def live_controls(page: OwnPage, view: str) -> None:
    varied = page.settings.vary if view == SWEEP else None
    if view == SWEEP:
        sweep.sweep_controls(page)
        presets(page, sweep.PRESETS, sweep.RESET)
    sliders(page, *(name for name in MAIN_SLIDERS if name != varied))
    of_map = ("map_value", "map_scale") if view == SLIDERS else ()
    folded(page, *(name for name in _FOLDED if name != varied), *of_map)


def live_results(page: OwnPage, view: str) -> None:
    if live.n_known(page.settings.study) < live.FEWEST_LABELS:
        _show_problem(f"This needs at least {live.FEWEST_LABELS} labels, to keep some for testing.")
        return
    if view == SWEEP:
        sweep.sweep_results(page)
    else:
        page.panel(verdict)
        stability_map(page)
        page.charts(own_data.live_predictions, diversity.totals_against_lambda2)
    page.panel(own_split)


def own_scores(settings: OwnDataSettings) -> Panel:
    study, analysis = settings.study, analysis_of(settings.study)
    analysis.step()
    if not analysis.is_finished:
        bar = f'<progress value="{analysis.share_done}"></progress>'
        return Panel(f"<div>{bar} {analysis.doing}…</div>", unfinished=True)
    unit = "misclassified" if study.has_classes else "RMSE"
    scores = [
        f'<div class="score" style="border-color:{_LOOKS[method]["color"]}">{method}'
        "<b>{} <small>{}</small></b>".format(*wording.figures(study, score))
        + f"{unit}</div>"
        for method, score in analysis.scores().items()
    ]
    status = f'<div class="status">{wording.verdict(analysis)}</div>'
    return Panel(f'{status}<div class="scores">{"".join(scores)}</div>')


def own_preview(settings: OwnDataSettings) -> Panel:
    if not (analysis := analysis_of(settings.study)).is_finished:
        return Panel("", unfinished=True)
    start = analysis.output(_PREVIEW_ROWS)
    shown = [*start.columns[: _PREVIEW_COLUMNS - 4], *start.columns[-4:]]
    start = start[list(dict.fromkeys(shown))]
    table = _table(list(start), start.to_numpy().tolist())
    return Panel(
        f"<p>{escape(wording.what_was_used(analysis))}</p><b>The start of the download</b>{table}"
    )


def own_split(settings: OwnDataSettings) -> Panel:
    data = settings.source.load(settings.n_unlabeled)
    return Panel(
        f"These fits are SemiNCL alone, on {len(data.X):,} labeled and {len(data.X_unlabeled):,} "
        f"unlabeled rows, tested on {len(data.X_test):,} other labeled rows. N and V stop at the "
        "rows there are, and the data seed draws another split."
    )


def _predictions_file(study: Study, kind: str) -> bytes:
    write_table(analysis_of(study).output(), file := BytesIO(), kind)
    return file.getvalue()


def _table(header: list[str], rows: list[list[str]]) -> str:
    def line(tag: str, cells: list[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell[:100])}</{tag}>' for cell in cells)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return f'<div class="own-table"><table>{line("th", header)}{body}</table></div>'
