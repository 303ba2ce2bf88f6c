import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from semincl_core.data import drawing
from semincl_core.experiments import fits
from semincl_core.experiments.settings import Settings


def load(**values):
    settings = Settings.of(**values)
    return settings.source.load(settings.n_unlabeled)


def test_strokes_grow_and_undo_whole():
    text = drawing.add_point("", "L", 1, 0.5, True)
    longer = drawing.add_point(drawing.add_point(text, "U", 2, 0, True), "U", -1e9, 0, False)
    assert longer == "L1.00x0.50_U2.00x0.00~-99.00x0.00"
    assert drawing.undo(longer) == text
    assert drawing.undo(text) == ""
    full = "L1x1" + "~1x1" * (drawing.MAX_POINTS - 1)
    assert drawing.add_point(full, "L", 0, 0, True) == full


def test_points_are_added_and_erased_in_order():
    data = load(sinc_drawing="L7x1_U-3x0_E7x1_L7x-0.5", n_unlabeled=100)
    assert (len(data.X), data.X[-1, 0], data.y[-1]) == (401, 7, -0.5)
    assert data.X_unlabeled[-1] == -3


def test_the_eraser_takes_unlabeled_points_only_where_they_are_shown():
    assert len(load(sinc_drawing="E7x1.2").X_unlabeled) == len(load().X_unlabeled)
    all_points, left = load().X_unlabeled, load(sinc_drawing="E7x-1").X_unlabeled
    assert sorted(left[:, 0]) == sorted(all_points[np.abs(all_points - 7) > 0.024 * 8 * np.pi])


def test_the_eraser_leaves_both_classes():
    data = load(dataset="gaussians", n_labeled=2, noise=0, gaussians_drawing="E-2.4x0.8")
    assert_array_equal(data.y, [1, -1])


def test_the_gap_moves():
    data = load(sinc_drawing="G5x0_G0x0")
    assert np.abs(data.X_unlabeled).max() < 1.25 * np.pi < np.abs(data.X).min()
    clouds = load(dataset="gaussians", gaussians_drawing="G-3x2").X_unlabeled
    assert_allclose(clouds[::2].mean(axis=0), [3, -2], atol=0.1)


def test_drawn_unlabeled_points_change_neither_networks_nor_the_baseline():
    plain, drawn = (Settings.of(centres="labeled", sinc_drawing=text) for text in ("", "U-9x0"))
    assert_array_equal(fits.semincl(drawn).networks.centres, fits.semincl(plain).networks.centres)
    assert fits.ncl(drawn).test_error == fits.ncl(plain).test_error
    assert fits.semincl(drawn).test_error != fits.semincl(plain).test_error
