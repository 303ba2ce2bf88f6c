import numpy as np
import pandas as pd
import pytest

from semincl_core.data.tables import TEXT, TableError, numbers
from semincl_core.data.tables.columns import ColumnReader
from semincl_core.experiments.own_data import wording
from semincl_core.experiments.own_data.selection import likely_target
from semincl_core.experiments.own_data.study import Choices, Study
from tests.own_data.samples import csv, customers, matrix, read, study, xlsx

TABLE = customers()


def column(*cells, sep=",", decimal=None):
    content = csv(pd.DataFrame({"x": cells, "y": "a"}), sep=sep)
    return ColumnReader(read(content, header_row=1), decimal).read("x")


def with_target(values, **choices):
    return study(csv(TABLE.assign(plan=np.resize(values, len(TABLE)))), **choices)


def notes(found):
    return list(map(str, wording.notes(found)))


def test_the_fast_path_agrees_with_reading_each_number(rng):
    texts = [
        "".join(rng.choice(list("0112.,-+e "), rng.integers(1, 7))).strip() for _ in range(400)
    ]
    slow = pd.DataFrame(map(numbers.read_number, texts)).query("unit == '' and abs(value) < inf")
    fast = numbers.read_numbers(pd.Series(texts, dtype=TEXT)).dropna()
    pd.testing.assert_frame_equal(fast, slow)
    assert len(fast) > 50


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


def test_only_columns_of_numbers_decide_the_mark_of_another():
    def first(x, *other):
        table = pd.DataFrame({"x": x, "other": np.resize(other, 20)})
        return ColumnReader(read(csv(table))).read("x").values[0]

    assert first("5.130", "fine", "see above", "2,3") == 5.13
    assert first("5.130", "1,2", "1", "3") == 5.13
    assert first("5.130", "2,3", "0,5", "7") == 5130
    assert first("20,260", "7", "8", "2.5") == 20260
    for other in [("1,2", "1", "3"), ("1,2", "1,2,3")]:
        with pytest.raises(TableError, match="--decimal"):
            first("20,260", *other)


@pytest.mark.parametrize(
    ("usual", "odd"), [("96100", "104k"), ("0.51", "49%"), ("49%", "0.51"), ("3 m", "12")]
)
def test_a_suffix_that_changes_the_value_is_never_ignored(usual, odd):
    found = column(*[usual] * 9, "0", odd)
    assert np.isnan(found.values).tolist() == [False] * 10 + [True]
    assert odd in found.strays


def test_one_frequent_word_leaves_a_column_numbers():
    found = column(*map(str, range(30)), *["lost"] * 10)
    assert (found.known.tolist(), found.strays) == (list(range(30)), "'lost' in row 32 and 9 more")
    assert column(*["1", "2", "3", "5more"] * 5).kind == "categories"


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


def test_a_detection_limit_is_a_small_value():
    found = column(*map(str, range(1, 9)), "<0.5", "< 0.5", ">100")
    assert found.values.tolist() == [*range(1, 9), 0.25, 0.25, 100]
    assert "'<0.5' in row 10" in found.notes[0].text
    assert column(*map(str, range(1, 9)), "<LOD", "bdl").values.tolist() == [*range(1, 9), 0, 0]
    assert column(*["<5", "5", ">5"] * 4).labels == ("5", "<5", ">5")


def test_each_cell_of_a_mixed_column_keeps_its_own_decimal_mark():
    assert column("17,7", "21.5", "17,9", sep=";").values.tolist() == [17.7, 21.5, 17.9]
    assert column("17,7", "2,25", "21.5", "8.125", sep=";").values[-1] == 8.125
    assert column("1,250", "8.125", sep=";", decimal=",").values.tolist() == [1.25, 8.125]
    assert column("1,5", "2,5", "2.5", "8.125", "1.000", sep=";").values[-1] == 1000
    pasted = read(xlsx(a=pd.DataFrame({"x": [8.75, "7,57", 1.234, "5,77"], "y": "a"})))
    assert ColumnReader(pasted).read("x").values.tolist() == [8.75, 7.57, 1.234, 5.77]


def test_lists_of_answers_are_categories_and_decimals_are_not():
    assert column("1", "2,3", "1,3", "1,2,3").labels == ("1", "1,2,3", "1,3", "2,3")
    assert column("1", "2,3", "1,3", sep=";").values.tolist() == [1, 2.3, 1.3]
    assert ColumnReader(read("x;y\n1;0.5\n2,3;2.5\n")).read("x").labels == ("1", "2,3")
    assert column(*["1", "2,3"] * 9, "other").labels == ("1", "2,3", "other")
    assert column(*["1", "2,3"] * 9, "1,2,3", sep=";").labels == ("1", "1,2,3", "2,3")
    assert column("08.5", "09.1", "07.0", "11.2").values.tolist() == [8.5, 9.1, 7, 11.2]
    assert column("1", "2,3", "0,4", "1,1").values.tolist() == [1, 2.3, 0.4, 1.1]


@pytest.mark.parametrize("filler", [None, "pending"])
def test_a_column_that_only_labeled_rows_fill_is_left_out(filler):
    content = csv(TABLE.assign(reviewed=TABLE.plan.str[0].fillna(filler or "")))
    assert "Left out (its values are only on labeled rows): 'reviewed'." in notes(study(content))
    assert list(study(content).inputs) == ["city", "balance", "age"]
    assert "reviewed" in study(content, keep=("reviewed",)).inputs


def test_wild_cells_and_labels_are_named_and_not_used():
    table = TABLE.assign(plan=TABLE.age / 2)
    table.loc[3, "age"], table.loc[7, "plan"] = 999999, -999
    found = study(csv(table))
    assert np.flatnonzero(found.inputs.age.isna()).tolist() == [3]
    assert found.unlabeled.tolist() == [7]
    assert "'999999' in row 5" in notes(found)[-1]
    assert "'-999.0' in row 9" in notes(found)[-2]


def test_a_code_such_as_minus_999_is_wild_however_often_it_occurs():
    is_gap = np.arange(40) % 3 == 0
    table = TABLE.assign(age=TABLE.age.mask(is_gap, -999), plan=TABLE.age.mask(is_gap, 9999))
    found = study(csv(table.assign(balance=TABLE.balance.abs().mask(is_gap, 999))))
    assert {name: cells.tolist() for name, cells in found.wild.items()} == dict.fromkeys(
        ("plan", "age"), is_gap.tolist()
    )


@pytest.mark.parametrize(
    ("content", "target"),
    [
        ("x,y,depth\n1,2,\n3,4,5\n", "depth"),
        ("x,y,depth\n1,2,7\n3,4,5\n", "depth"),
        ("label,a,remark\nu,2,\n,4,late\n", "label"),
        ("a,zinc,Field notes\n1,2,\n3,,wet\n", "zinc"),
        ("a,kind,b\n1,u,2\n3,unlabeled,4\n", "kind"),
        ("class,a,b\nu,2,1\nv,4,3\n", "class"),
        ("a,b,predicted_b,label_status\n1,2,2,labeled\n,3,3,labeled\n", "b"),
    ],
)
def test_the_likely_target(content, target):
    assert likely_target(read(content)) == target


def test_identifiers_are_left_out_visibly_and_can_be_kept():
    rng = np.random.default_rng(0)
    table = TABLE.assign(
        customerID=rng.permutation(40) * 7,
        name=[f"Person {k}" for k in rng.permutation(40)],
        n=range(40),
        start_date=range(45300, 45340),
        same="x",
        paid=rng.permutation(40) * 13,
        region_id=np.arange(40) % 3,
    )
    assert notes(study(csv(table))) == [
        "Left out (identifier): 'id', 'customerID'.",
        "Left out (identifier or free text): 'name'.",
        "Left out (row counter): 'n'.",
        "Left out (constant): 'same'.",
    ]
    chosen = study(csv(table), keep=("ID",), drop=("age",), categorical=("region_id",))
    used = {c.name: c.kind for c in chosen.columns if not c.left_out}
    assert list(used) == ["id", "city", "balance", "start_date", "paid", "region_id"]
    assert used["region_id"] == "categories"


def test_a_counter_is_used_if_it_is_the_only_input():
    table = pd.DataFrame({"x": range(1990, 2020), "plan": np.arange(30) ** 1.5})
    assert matrix(study(csv(table)))[:, 0].tolist() == table.x.tolist()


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
        (["-", "1+", "2+"], {}, ("-", "1+", "2+")),
        (["yes", "no", "-", "Unlabeled"], {}, ("no", "yes")),
        (["yes", "no", "-1", "-1", "-1"], {}, ("-1", "no", "yes")),
        (["+ve", "+ve", "'+ve", "-ve"], {}, ("+ve", "-ve")),
        (["EU", "NA", ""], {"not_missing": ("na",)}, ("EU", "NA")),
        (["12", "12A", "13"], {"task": "classification"}, ("12", "12A", "13")),
        (["1.1", "1.10", "1.2"], {}, ("1.1", "1.10", "1.2")),
        (["0", "1", "2", "5more"], {"task": "classification"}, ("0", "1", "2", "5more")),
        (["0", "1", "2"], {"task": "regression"}, ()),
        (["0.5", "1.5", "-1"], {}, ()),
        (range(40), {}, ()),
        (["AA", "Aa", "aa"], {}, ("AA", "Aa", "aa")),
        (["A", "a", "B", "b"], {}, ("A", "a", "B", "b")),
        (["AaBb", "aabb", "AABB"], {}, ("AABB", "AaBb", "aabb")),
        (["BB", "Bb", "bb", "unknown"], {}, ("BB", "Bb", "bb", "unknown")),
        (["A/A", "A/a", "B/b"], {}, ("A/A", "A/a", "B/b")),
        (["RrYy", "rryy", "wild"], {}, ("RrYy", "rryy", "wild")),
        (["CO", "Co", "NO2"], {}, ("CO", "Co", "NO2")),
        (["yes", "no", "no", "No"], {}, ("no", "yes")),
        (["M", "M", "m", "F", "other"], {}, ("F", "M", "other")),
        (["003.1", "003.10", "042", "250.0"], {}, ("003.1", "003.10", "042", "250.0")),
        (["Yes", "Yes", "yes", "No", "No", "NO"], {}, ("No", "Yes")),
        (["Y", "Y", "y", "N"], {}, ("N", "Y")),
        (["Yes", "yes", "No"], {"case": "keep"}, ("No", "Yes", "yes")),
        (["A", "A", "a", "B"], {"case": "ignore"}, ("A", "B")),
        (["042", "0042", "42"], {}, ("0042", "042", "42")),
        ([f"{n:03}" for n in range(20)], {}, tuple(f"{n:03}" for n in range(20))),
        (["042", "0042", "42", "V10"], {}, ("0042", "042", "42", "V10")),
        (["<=50K", ">50K"], {}, ("<=50K", ">50K")),
        (["1", "1,2", "2,3"], {}, ("1", "1,2", "2,3")),
    ],
)
def test_the_task_and_the_classes(values, choices, labels):
    found = with_target(values, **choices)
    assert (found.has_classes, found.target.labels) == (bool(labels), labels)


@pytest.mark.parametrize(
    ("values", "n_unlabeled", "hint"),
    [
        ([0.5, 1.5, -1], 0, "--unlabeled -1"),
        ([0, 1, -999], 0, "--unlabeled -999"),
        (["yes", "no", "None"], 0, "--unlabeled None"),
        (["up", "down", "null", ""], 20, "--not-missing null"),
        (["EU", "APAC", "NA", ""], 20, "--not-missing NA"),
    ],
)
def test_a_label_that_could_be_a_mark_gets_a_hint(values, n_unlabeled, hint):
    found = with_target(values)
    assert len(found.unlabeled) == n_unlabeled
    assert hint in notes(found)[-1]


@pytest.mark.parametrize(
    ("values", "choices", "cause"),
    [
        ([""], {}, "no labels"),
        (["a", "a", ""], {}, "at least two values"),
        (["a", "b"], {"task": "regression"}, "needs numbers.*'a' in row 2"),
        ([*range(9), "tbd"], {}, "also 'tbd' in row 11 and 3 more"),
        (["1", "2", "2a"], {}, "also '2a' in row 4"),
        (["2", "2ab", "3"], {}, "also '2ab' in row 3"),
        (["96100", "87000", "104k"], {}, "also '104k' in row 4"),
        (["2024-01-05", "2024-02-11"], {}, "holds dates"),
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


def test_a_prediction_file_of_the_first_release_reads_back():
    found = study(
        "id,Größe,town,y,predicted_y,predicted_probability,label_status\r\n"
        "0,0.13,Zürich,'+ve,'+ve,0.5355,labeled\r\n"
        "1,-0.13,'=1+1,'-ve,'-ve,0.5372,labeled\r\n"
        "2,0.64,'-x,,'-ve,0.5177,unlabeled\r\n",
        target="y",
    )
    assert (found.target.labels, found.unlabeled.tolist()) == (("+ve", "-ve"), [2])
    assert found.inputs.to_dict("list") == {
        "Größe": [0.13, -0.13, 0.64],
        "town": ["Zürich", "=1+1", "-x"],
    }


def test_only_a_second_file_may_have_one_column():
    with pytest.raises(TableError, match="only one column"):
        study("plan\n1\n2\n")
    found = Study(read("x,plan\n1,a\n2,b\n"), Choices("plan"), second=read("x\n1.5\n7\n"))
    assert found.inputs.x.tolist() == [1, 2, 1.5, 7]
