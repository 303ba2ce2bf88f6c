import pytest

from semincl_core.experiments.fields import Number, SettingsError
from semincl_core.experiments.settings import Settings
from semincl_core.numerics.stability import paper_bound


def test_texts_restore_settings_exactly():
    settings = Settings.of(dataset="gaussians", lambda2=1 / 3, alpha=1e-8, sinc_drawing="U1x0")
    assert Settings().updated(settings.texts()) == settings


def test_a_data_set_brings_its_defaults_but_given_values_win():
    settings = Settings.of(dataset="gaussians", noise=0.1)
    assert (settings.n_labeled, settings.noise) == (1104, 0.1)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lambda1", "-0.1"),
        ("lambda1", "nan"),
        ("lambda2", "inf"),
        ("lambda2", ""),
        ("alpha", "0"),
        ("n_members", "2.5"),
        ("n_members", "1e9"),
        ("dataset", "iris"),
        ("tune_bases", "maybe"),
        ("sinc_drawing", "P1x1"),
        ("sinc_drawing", "L1x1" + "~1x1" * 400),
        ("pin", "n_members=999"),
        ("pin", "pin=x"),
        ("lamda1", "0.5"),
    ],
)
def test_a_bad_value_is_named(name, text):
    with pytest.raises(SettingsError, match=f"^{name} "):
        Settings().updated({name: text})


def test_sliders_rise_and_lambda1_passes_the_papers_bound_for_every_size():
    declared = Settings.declarations()
    for field in declared.values():
        if isinstance(field, Number):
            assert list(field.stops) == sorted(set(field.stops))
    assert declared["lambda1"].stops[-1] > paper_bound(2)


@pytest.mark.parametrize("values", [{"n_unlabeled": 20000}, {"dataset": "iris"}, {"alpha": None}])
def test_the_constructor_checks_values_too(values):
    with pytest.raises(SettingsError, match=f"^{next(iter(values))} must be"):
        Settings(**values)


def test_the_inspected_member_exists():
    assert Settings(n_members=5, member=40).member == 5
