import numpy as np
import pandas as pd
import pytest

from semincl_core.data.tables import TEXT, TableError, numbers
from semincl_core.data.tables.columns import ColumnReader
from semincl_core.experiments.own_data import wording
from tests.own_data.samples import csv, customers, matrix, read, study, xlsx

TABLE = customers()


def column(*cells, sep=",", decimal=None):
    content = csv(pd.DataFrame({"x": cells, "y": "a"}), sep=sep)
    return ColumnReader(read(content, header_row=1), decimal).read("x")


def with_target(values, **choices):
    return study(csv(TABLE.assign(plan=np.resize(values, len(TABLE)))), **choices)


@pytest.mark.parametrize("mark", ".,")
def test_the_fast_path_agrees_with_reading_each_number(rng, mark):
    texts = [
        "".join(rng.choice(list("0112.,-+e "), rng.integers(1, 7))).strip() for _ in range(400)
    ]
    slow = np.array([np.nan if n.unit else n.value(mark) for n in map(numbers.read_number, texts)])
    fast = numbers.read_numbers(pd.Series(texts, dtype=TEXT), mark, "")
    np.testing.assert_array_equal(fast, np.where(np.isfinite(slow), slow, np.nan))
    assert np.isfinite(fast).sum() > 50


def test_an_ambiguous_number_is_decided_by_evidence_or_refused():
    assert column("1.234", "2.5").values.tolist() == [1.234, 2.5]
    assert column("1.234", "2,5", sep=";").values.tolist() == [1234, 2.5]
    assert column("1.234", "12").values.tolist() == [1.234, 12]
    assert ColumnReader(read("x;y\n1.234;0,5\n7;2\n")).read("x").values.tolist() == [1234, 7]
    assert (
        ColumnReader(read(xlsx(a=pd.DataFrame({"x": [1.234], "y": "0,5"})))).read("x").values
        == 1.234
    )
    for cell, sep in [("1.234", ";"), ("1,234", ",")]:
        with pytest.raises(TableError, match=f"'{cell}' in row 3.*--decimal"):
            column("12", cell, sep=sep)
    assert column("12", "1,234", decimal=",").values.tolist() == [12, 1.234]


def test_a_workbooks_own_numbers_never_depend_on_the_decimal_mark():
    table = read(xlsx(a=pd.DataFrame({"number": [1.234], "text": "1.234"})))
    reader = ColumnReader(table, decimal=",")
    assert [reader.read(name).values[0] for name in table.cells] == [1.234, 1234]


@pytest.mark.parametrize("stray", ["twelve", "inf", "1e999", "3 lb"])
def test_a_stray_among_numbers_is_missing_and_named(stray):
    found = column("1 kg", "2 kg", "3", "4", stray)
    np.testing.assert_array_equal(found.values, [1, 2, 3, 4, np.nan])
    assert found.strays == f"'{stray}' in row 6"


def test_dates_are_days_unless_their_order_is_unknown():
    for cells in [
        ("1970-01-02", "1970-01-14"),
        ("02.01.1970", "14.01.1970"),
        ("1/2/1970", "1/14/1970"),
    ]:
        np.testing.assert_array_equal(column(*cells, "?").values, [1, 13, np.nan])
    assert "day-first or month-first" in column("01/02/2024", "03/04/2024").left_out


def test_missing_inputs_get_the_median_and_a_flag():
    found = study("x,c,plan\n1,a,p\n?,b,q\n9,,p\n2,a,q\n")
    assert matrix(found).tolist() == [[1, 0, 1, 0], [2, 1, 0, 1], [9, 0, 0, 0], [2, 0, 1, 0]]


def test_identifiers_are_left_out_visibly_and_can_be_kept():
    rng = np.random.default_rng(0)
    table = TABLE.assign(
        customerID=rng.permutation(40) * 7,
        name=[f"Person {k}" for k in rng.permutation(40)],
        n=range(40),
        same="x",
        paid=rng.permutation(40) * 13,
        region_id=np.arange(40) % 3,
    )
    assert wording.notes(study(csv(table))) == [
        "Left out (identifier): 'id', 'customerID'.",
        "Left out (identifier or free text): 'name'.",
        "Left out (row counter): 'n'.",
        "Left out (constant): 'same'.",
    ]
    chosen = study(csv(table), keep=("ID",), drop=("age",), categorical=("region_id",))
    used = {c.name: c.kind for c in chosen.columns if not c.left_out}
    assert list(used) == ["id", "city", "balance", "paid", "region_id"]
    assert used["region_id"] == "categories"


def test_a_counter_is_used_if_it_is_the_only_input():
    table = pd.DataFrame({"year": range(1990, 2020), "plan": np.arange(30) ** 1.5})
    assert matrix(study(csv(table)))[:, 0].tolist() == table.year.tolist()


@pytest.mark.parametrize(
    ("values", "choices", "labels"),
    [
        (["-1", "1", ""], {}, ("-1", "1")),
        (["-1", "0", "1"], {}, ("-1", "0", "1")),
        (["-1", "0", "1", "-1.0"], {"unlabeled": ("-1",)}, ("0", "1")),
        (["-1", "a", "b"], {"unlabeled": ("-1",)}, ("a", "b")),
        (["1", "1", "1.0", "2", "10"], {}, ("1", "2", "10")),
        (["None", "mild", "NA"], {}, ("mild", "None")),
        (["+", "-"], {}, ("+", "-")),
        (["0", "1", "2", "5more"], {"task": "classification"}, ("0", "1", "2", "5more")),
        (["0", "1", "2"], {"task": "regression"}, ()),
        (["0.5", "1.5", "-1"], {}, ()),
        (range(40), {}, ()),
    ],
)
def test_the_task_and_the_classes(values, choices, labels):
    found = with_target(values, **choices)
    assert (found.has_classes, found.target.labels) == (bool(labels), labels)


def test_minus_one_is_a_value_with_a_hint():
    found = with_target([0.5, 1.5, -1])
    assert len(found.unlabeled) == 0
    assert "--unlabeled -1" in wording.notes(found)[-1]


@pytest.mark.parametrize(
    ("values", "choices", "cause"),
    [
        ([""], {}, "no labels"),
        (["a", "A", ""], {}, "at least two values"),
        (["a", "b"], {"task": "regression"}, "needs numbers.*'a' in row 2"),
        ([*range(9), "tbd"], {}, "also 'tbd' in row 11 and 3 more"),
        ([1e200, 2, 3.5], {}, "beyond 1e100"),
        (["a", "b"], {"target": "plna"}, "No column is called 'plna'.*'plan'"),
        (["a", "b"], {"drop": ("city", "balance", "age")}, "Every input is left out"),
    ],
)
def test_a_target_that_cannot_be_learned_is_explained(values, choices, cause):
    with pytest.raises(TableError, match=cause):
        with_target(values, **choices)


def test_hiding_keeps_the_share_and_every_class():
    values = ["rare", *["a", "b"] * 19, "a"]
    for seed in range(5):
        found = with_target(values, hide=0.9, seed=seed)
        assert sorted([*found.labeled, *found.hidden]) == list(range(40))
        assert (len(found.labeled), set(found.y[found.labeled])) == (4, {0, 1, 2})
        assert set(found.unlabeled) == set(found.hidden)
