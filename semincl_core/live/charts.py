"""The charts that pages and lessons choose from by name, each with a line on what to notice."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from semincl_core.experiments.demo import Demo
from semincl_core.experiments.settings import MapSettings, Settings
from semincl_core.figures import bowl, diversity, fit, members, seeds, solvers, stability, unlabeled
from semincl_core.figures.chart import Chart
from semincl_core.live.board import OnPointer, Pointer

Draw = Callable[[Any], Chart]


@dataclass(frozen=True)
class Figure:
    draw: Draw
    notice: str
    width: float = 1.0  # relative to the charts beside it
    for_classes: bool | None = None  # None if it suits curves and classes alike
    layers: tuple[Draw, Draw] | None = None  # a quick and a slow part, if it has them
    on_pointer: OnPointer | None = None
    moves: tuple[str, ...] = ()  # the settings that a press changes

    def suits(self, demo: Demo) -> bool:
        return self.for_classes in (None, demo.has_classes)


def _move_lambdas(settings: MapSettings, pointer: Pointer) -> dict[str, float]:
    x, y = stability.plane_axes(settings)
    lambda1, lambda2 = float(x.clip(pointer.x)), float(y.clip(pointer.y))
    return {"lambda1": round(lambda1, 2), "lambda2": float(f"{lambda2:.2g}")}


def _inspect_member(settings: Settings, pointer: Pointer) -> dict[str, int]:
    member = members.member_at(settings, pointer.x, pointer.y)
    return {"member": 0 if pointer.is_press and member == settings.member else member}


CHARTS = {
    "fit": Figure(
        fit.fit_chart,
        "The thick line comes from the members' average. NCL is the same method without unlabeled "
        "points.",
        width=1.5,
    ),
    "ensemble": Figure(
        fit.ensemble_chart,
        "The thick line comes from the average of the members.",
        width=1.5,
    ),
    "members": Figure(
        members.member_pictures,
        "Each picture is one member. Click one to inspect it.",
        on_pointer=_inspect_member,
        moves=("member",),
    ),
    "subtraction": Figure(
        diversity.subtraction_chart,
        "Member error minus diversity is exactly the ensemble's error.",
        width=0.75,
    ),
    "error_along_x": Figure(
        diversity.decomposition_along_x,
        "The purple band is the diversity. It is subtracted from the members' error at every x.",
        for_classes=False,
    ),
    "diversity_map": Figure(
        diversity.diversity_map,
        "Purple marks the places where the members' scores differ most.",
        for_classes=True,
    ),
    "error_against_unlabeled": Figure(
        unlabeled.error_against_unlabeled,
        "Compare the curve with NCL's line to see what the unlabeled points add.",
    ),
    "error_against_lambda2": Figure(
        diversity.error_against_lambda2,
        "Among the saddle points, the error has spikes where the solution runs off to infinity.",
        width=1.2,
    ),
    "diversity_against_lambda1": Figure(
        diversity.totals_against_lambda1,
        "The ensemble gains wherever diversity grows faster than the members' error.",
    ),
    "diversity_against_lambda2": Figure(
        diversity.totals_against_lambda2,
        "A positive λ2 widens the purple band of diversity, until the minimum is lost.",
    ),
    "map": Figure(
        stability.stability_map,
        "The objective has a minimum only below the solid line. Click or drag to move λ1 and λ2.",
        layers=(stability.plane_marks, stability.plane_backdrop),
        on_pointer=_move_lambdas,
        moves=("lambda1", "lambda2"),
    ),
    "surface": Figure(
        bowl.surface_chart,
        "As λ2 reaches its limit, the bowl turns flat in one direction. Then it bends down.",
    ),
    "bowl": Figure(
        bowl.bowl_chart, "If this curve bends down, a longer step always lowers the objective."
    ),
    "disagreement": Figure(
        bowl.disagreement_chart,
        "Far from the limit of λ2, on either side, the members agree along the weakest direction.",
        width=1.2,
    ),
    "stepped_members": Figure(
        bowl.stepped_members,
        "A step along the weakest direction changes some members much more than their mean.",
    ),
    "seeds": Figure(
        seeds.seeds_chart,
        "Only the centres differ between these fits. If the lines lie far apart, you cannot trust "
        "any one of them.",
    ),
    "eigenvalues": Figure(
        stability.spectrum_chart,
        "Each negative eigenvalue is a direction in which the objective falls without end.",
    ),
    "limit_against_members": Figure(
        stability.bound_against_members,
        "The paper's bound depends only on M. The exact limit depends on the data too.",
    ),
    "solver_objective": Figure(
        solvers.objective_history,
        "If there is no minimum, a solver can pass the saddle point and lower the objective "
        "without end.",
    ),
    "solver_gradient": Figure(
        solvers.gradient_history,
        "A gradient of zero does not prove a minimum, because a saddle point has one too.",
    ),
    "descent": Figure(
        fit.descent_chart,
        "Press ▶ on the slider to watch the paper's algorithm update one member at a time.",
    ),
}
