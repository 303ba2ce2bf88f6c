import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from semincl_core.paper import plan
from semincl_core.paper.contents import FIG_4, FIG_5, TABLE_2, TABLE_4
from semincl_core.paper.kinds import growth, tables
from semincl_core.paper.results import Results


def table_runs(errors, seed=0):
    return [
        plan.Task(TABLE_2.name, name, method, 0.1, seed)._asdict() | {"error": error}
        for name in TABLE_2.sets
        for method, error in errors.items()
    ]


def test_friedman_on_a_unanimous_ranking():
    runs = table_runs({method: at for at, method in enumerate(FIG_4.ranked)})
    ranks = FIG_4.exhibit(Results({}, runs)).numbers.query("source == 'ours'")
    assert ranks["mean_rank"].tolist() == [1, 2, 3, 4, 5]
    statistic = 14 * 4  # 14 sets and 5 methods; below is the tail of χ² with 4 degrees of freedom
    assert_allclose(ranks["friedman_p"], np.exp(-statistic / 2) * (1 + statistic / 2))


@pytest.mark.parametrize(("figure", "n_sets", "CD"), [(FIG_4, 10, 1.77), (FIG_5, 12, 1.61)])
def test_published_tables_give_the_papers_critical_differences(figure, n_sets, CD):
    ranks = figure.exhibit(Results({}, [])).numbers
    assert set(ranks["n_sets"]) == {n_sets}
    assert set(ranks["critical_difference"].round(2)) == {CD}
    assert ranks.query("method == 'NCL'")["differs_from_semincl"].all()  # as section IV-D says


def test_methods_are_compared_on_shared_splits_and_a_set_counts_once():
    runs = table_runs({"SemiNCL": 1, "NCL": 2}) + table_runs({"NCL": 50}, seed=1)
    for source, reading in {tables.OURS: "no2", tables.OURS_LAST_COLUMN: "no2_lastcol"}.items():
        errors = TABLE_2.errors(Results({}, runs), ["SemiNCL", "NCL"], source)
        assert set(errors["NCL"]) == {2}
        assert [name for name, _ in errors.index if name.startswith("no2")] == [reading]


def test_exponents_of_known_curves():
    counts = np.array([250, 500, 1000, 2000])
    squares = pd.DataFrame([scale * (counts + 100.0) ** 2 for scale in range(1, 7)], columns=counts)
    assert_allclose(growth.exponents(squares), [2] * 6)


def test_garbled_cells_are_marked_wherever_they_are_shown():
    exhibit, n_garbled = TABLE_2.exhibit(Results({}, [])), len(TABLE_2.garbled)
    for form in ("html", "latex"):
        assert sum(getattr(sheet, form)().count("?") for sheet in exhibit.sheets) == n_garbled > 0
    assert exhibit.numbers["published_note"].count() == n_garbled
    marked = {name[:-2] for name in exhibit.panels[0].to_frame()["data set"] if "?" in name}
    assert marked == {"no2", "pollen", "kin40k", "adult", "census"}
    for shown in (exhibit, FIG_4.exhibit(Results({}, []))):
        assert "garbled" in shown.caption
        assert "?" in shown.sheets[0].html()
    assert "?" not in FIG_5.exhibit(Results({}, [])).sheets[0].html()


def test_the_full_protocol_has_the_papers_repeats():
    for table, name, repeats in ((TABLE_2, "delta", 100), (TABLE_4, "pima", 20)):
        tasks = pd.DataFrame(table.tasks(plan.PROTOCOLS["full"], 0, {name: 9517})).query(
            "reading == ''"
        )
        assert set(tasks.groupby(["method", "level"])["seed"].nunique()) == {repeats}
