import gc

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from semincl_core.cli.sweep import main
from semincl_core.experiments import fits
from semincl_core.experiments.caching import drop_results
from semincl_core.experiments.sweep import SweepRun
from semincl_core.experiments.sweep_settings import SweepSettings

SMALL = ["--vary=lambda2=-0.1,0.3", "--vary=n_members=2,3", "--seeds=3", "--set=n_labeled=40"]


@pytest.fixture
def sweep(tmp_path, monkeypatch):
    """Runs the command as a new process would, and returns how many seeds it computed."""
    finish_seed = SweepRun.finish_seed

    def sweep(*flags, out=".", stop_after=None):
        computed = []

        def counted(run):
            if len(computed) == stop_after:
                run.advance(0)  # Ctrl-C comes in the middle of a seed.
                raise KeyboardInterrupt
            computed.append(finish_seed(run))

        drop_results()
        gc.collect()
        monkeypatch.setattr(SweepRun, "finish_seed", counted)
        try:
            main([*SMALL, *flags, "--out", str(tmp_path / out)])
        except KeyboardInterrupt:
            assert stop_after is not None
        return len(computed)

    return sweep


def tables(folder):
    return {path.name: path.read_text("utf-8") for path in folder.glob("*.csv")}


def test_it_writes_runs_summary_and_charts(sweep, tmp_path):
    sweep("--set", "noise=0.1", "--decompose")
    runs = pd.read_csv(tmp_path / "runs.csv").set_index(["lambda2", "n_members", "seed"])
    seed_1 = {"data_seed": 1, "network_seed": 1}
    one = fits.semincl(
        SweepSettings.of(lambda2=0.3, n_members=2, noise=0.1, n_labeled=40, **seed_1)
    )
    assert runs.error[0.3, 2, 1] == pytest.approx(one.test_error)
    assert runs.is_saddle[0.3, 2, 1] == (not one.is_minimum)
    differences = (runs.error - runs.ncl_error).groupby(level=[0, 1]).median()
    assert_allclose(pd.read_csv(tmp_path / "summary.csv").difference_median, differences)
    assert len(list(tmp_path.glob("*.html"))) == 5


@pytest.mark.parametrize("dataset", ["sinc", "gaussians"])
def test_it_starts_from_the_defaults_of_the_page(dataset, tmp_path):
    main(["--dataset", dataset, "--seeds=2", "--set=n_members=2", "--out", str(tmp_path)])
    page = SweepSettings.of(dataset=dataset, n_seeds=2, n_members=2)
    assert (tmp_path / "link.txt").read_text() == f"/sweep?{page.link()}\n"


def test_journal_images_are_one_column_wide(sweep, monkeypatch):
    figures = {}
    monkeypatch.setattr("semincl_core.cli.sweep.write_images", lambda new, _: figures.update(new))
    sweep("--journal", "1", "--titles")
    assert [figure.layout.width / 96 for figure in figures.values()] == [3.5] * 3
    assert figures["sweep_errors"].layout.annotations[0].text


def test_a_stopped_sweep_shows_its_seeds_and_resumes_to_the_same_files(sweep, tmp_path):
    sweep("--decompose", stop_after=1)
    assert pd.read_csv(tmp_path / "runs.csv").seed.tolist() == [0] * 4
    sweep("--decompose", stop_after=3)  # It stops in the second seed of the decomposition.
    assert sweep("--decompose") == 2
    assert not list(tmp_path.glob("earlier-*"))
    assert sweep("--decompose", out="fresh") == 6
    assert tables(tmp_path) == tables(tmp_path / "fresh")


def test_a_stopped_sweep_never_replaces_other_results(sweep, tmp_path):
    sweep()
    before = tables(tmp_path)
    sweep("--set", "noise=0.1", stop_after=1)
    assert tables(tmp_path) == before
    assert sweep("--set", "noise=0.1") == 2
    assert tables(tmp_path / "earlier-1") == before != tables(tmp_path)


def test_a_folder_of_the_released_version_is_set_aside_whole(sweep, tmp_path):
    old = dict.fromkeys(["runs.csv", "link.txt", "sweep_freedom.html", "sweep_errors.png"], "old")
    for name, text in old.items():
        (tmp_path / name).write_text(text)
    sweep(stop_after=1)
    assert tables(tmp_path) == {"runs.csv": "old"}
    sweep()
    assert {path.name: path.read_text() for path in (tmp_path / "earlier-1").iterdir()} == old


def test_it_names_what_it_cannot_use(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["--vary", "gamma"])
    assert "must be one of n_labeled" in capsys.readouterr().err
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit, match="cannot write to"):
        main(["--out", str(tmp_path / "taken")])
