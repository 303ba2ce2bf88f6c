"""The views of the page "Your data": predictions, live sliders and sweeps."""

from functools import partial
from html import escape
from io import BytesIO
from pathlib import PurePath

import pandas as pd
import streamlit as st

from semincl_core.data.tables import PAGE_LIMITS, Note, TableError
from semincl_core.data.tables.writer import write_table
from semincl_core.experiments.own_data import live, wording
from semincl_core.experiments.own_data.analysis import AUTOMATIC, FOREST, LABELED_ONLY, analysis_of
from semincl_core.experiments.own_data.examples import EXAMPLES
from semincl_core.experiments.own_data.live import OwnDataSettings
from semincl_core.experiments.own_data.projection import input_grid
from semincl_core.experiments.own_data.study import Study
from semincl_core.figures import diversity, own_data, style
from semincl_core.live import workers
from semincl_core.live.board import Panel
from semincl_core.live.charts import CHARTS
from semincl_core.live.explorers import MAIN_SLIDERS
from semincl_core.live.routes import STATIC
from semincl_core.live.verdict import verdict
from semincl_core.ui import sweep
from semincl_core.ui.controls import folded, presets, sliders
from semincl_core.ui.explorer import figure
from semincl_core.ui.own_data_form import UPLOAD_MARK, for_page, study_form
from semincl_core.ui.page import Page

VIEWS = PREDICTIONS, SLIDERS, SWEEP = "Predictions", "Live sliders", "Sweep"
_FOLDED = (
    "alpha",
    "n_labeled",
    "centres",
    "min_centres",
    "max_centres",
    "data_seed",
    "network_seed",
)
_LOOKS = {AUTOMATIC: style.SEMINCL, LABELED_ONLY: style.WITHOUT_LAMBDA2, FOREST: style.NCL}
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 8, 8


class OwnPage(Page[OwnDataSettings]):
    """Its settings hold the data, so the form that chooses the data has to run before them."""

    def __init__(self, title: str, caption: str) -> None:
        st.html(STATIC / "own_data.css")
        top = st.container(key="own-top")
        controls, self.results = self.columns(title, caption)
        # Only the browser knows that it refused a file, so the style sheet shows this message.
        too_large = (
            f"The last file was not uploaded. This page takes up to {PAGE_LIMITS.megabytes} "
            "MB. For a larger file, use the command <code>semincl fit</code>."
        )
        self.results.html(f'<p class="own-problem own-refused">{too_large}</p>')
        self.above_form = controls.container(key="own-live")
        # A run may be cut short within the form, and the form's callbacks need these two.
        self.store, self.base = "your-data", OwnDataSettings()
        try:
            with controls.container(key="own-form"):
                self.base = OwnDataSettings.starting_on(study_form(self._reset_view))
        except TableError as error:
            with self.results:
                _show_problem(error.note)
        with top:
            super().__init__("your-data", self.base, store=self.store, keep=[UPLOAD_MARK])
        if self.base.data is None:
            st.stop()

    def _reset_view(self) -> None:
        """Settings that suited one table may not suit the next."""
        self.change({}, forget=OwnDataSettings.declarations())
        st.session_state["own-view"] = PREDICTIONS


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
        read = f"This table comes with scikit-learn. Source: {EXAMPLES[study.name].credit}. {read}"
    notes = "".join(f" <mark>{for_page(note)}</mark>" for note in wording.notes(study))
    task = escape(wording.task(study))
    st.html(f'<p class="own-reading">{task}<br><span>{escape(read)}</span>{notes}</p>')


def _show_problem(note: Note) -> None:
    st.html(f'<p class="own-problem" role="alert">{for_page(note)}</p>')


def predictions(page: OwnPage) -> None:
    page.progress(own_scores, lambda settings: [analysis_of(settings.study)])
    left, right = st.columns([1.25, 1])
    with left:
        page.chart(own_data.projection, main=True, height=400, work=True)
    with right:
        page.chart(own_data.predicted_against_actual, height=400, work=True)
    page.panel(own_preview)
    with st.expander("How each column was read"):
        study = page.settings.study
        rows = [[study.target.name, wording.contents(study.target), "target"]]
        for column in study.columns:
            use = f"left out: {column.left_out}" if column.left_out else "input"
            rows.append([column.name, wording.contents(column), use])
        st.html(_table(pd.DataFrame(rows, columns=["Column", "Holds", "Used as"])))


def live_controls(page: OwnPage, view: str) -> None:
    varied = page.settings.vary if view == SWEEP else None
    if view == SWEEP:
        sweep.sweep_controls(page)
        presets(page, sweep.PRESETS, sweep.RESET)
    sliders(page, *(name for name in MAIN_SLIDERS if name != varied))
    of_map = ("map_value", "map_scale") if view == SLIDERS else ()
    folded(page, *(name for name in _FOLDED if name != varied), *of_map)


def live_results(page: OwnPage, view: str) -> None:
    if len(page.settings.study.known) < live.FEWEST_LABELS:
        _show_problem(Note(f"This view needs at least {live.FEWEST_LABELS} labels."))
        return
    if view == SWEEP:
        sweep.sweep_results(page)
    else:
        page.panel(verdict)
        if has_plot := bool(input_grid(page.settings.study)):
            page.chart(own_data.live_fit, main=True, height=420)
        figure(page, CHARTS["map"], 500, not has_plot)
        page.charts(own_data.live_predictions, diversity.totals_against_lambda2)
    page.panel(own_split)


def own_scores(settings: OwnDataSettings) -> Panel:
    study, analysis = settings.study, analysis_of(settings.study)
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
    if not (analysis := analysis_of(settings.study)).has_predictions:
        return Panel("")
    start = analysis.output(_PREVIEW_ROWS)
    shown = [*start.columns[: _PREVIEW_COLUMNS - 4], *start.columns[-4:]]
    table = _table(start[list(dict.fromkeys(shown))])
    return Panel(
        f"<p>{escape(wording.what_was_used(analysis))}</p><b>The start of the download</b>{table}"
    )


def own_split(settings: OwnDataSettings) -> Panel:
    data, study = settings.load(), settings.study
    return Panel(
        f"These fits use SemiNCL alone, on {len(data.X):,} labeled and {len(data.X_unlabeled):,} "
        f"unlabeled rows. They are tested on {len(data.X_test):,} other labeled rows. Your table "
        f"has {len(study.y):,} rows, so N and V cannot grow past that. "
        "The data seed draws another split."
    )


def _predictions_file(study: Study, kind: str) -> bytes:
    analysis = analysis_of(study)
    while not analysis.has_predictions:  # The download does not wait for the scores.
        workers.take_turn(analysis).result()
    write_table(analysis.output(typed=kind == "xlsx"), file := BytesIO(), kind)
    return file.getvalue()


def _table(cells: pd.DataFrame) -> str:
    short = cells.map(lambda cell: cell[:100])
    return f'<div class="own-table">{short.to_html(index=False, border=0)}</div>'
