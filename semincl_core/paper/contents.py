"""One record for each figure or table of the paper."""

from semincl_core.paper import claims
from semincl_core.paper.kinds.examples import GaussiansFigure, SincFigure
from semincl_core.paper.kinds.growth import CostTable, GrowthFigure
from semincl_core.paper.kinds.item import Item
from semincl_core.paper.kinds.overview import Overview
from semincl_core.paper.kinds.ranks import RankFigure
from semincl_core.paper.kinds.tables import ErrorTable
from semincl_core.paper.plan import (
    AUTOMATIC,
    BLOCK_DESCENT,
    CLOSED_FORM,
    CURVE,
    DEFAULTS,
    DESCENT,
    FINAL_FIT,
    NCL,
    SEMINCL,
    STABILITY,
)
from semincl_core.paper.sets import CLASSIFICATION_SETS, REGRESSION_SETS

FIG_2 = SincFigure(
    name="fig2",
    title="Fig. 2: sinc",
    sets=("sinc",),
    measured=(CURVE, STABILITY, DESCENT),
    claims=(
        claims.HELPS_ON_SINC,
        claims.ERROR_FALLS_ON_SINC,
        claims.NO_MINIMUM_PAST_BOUND,
        claims.WORKING_RULE_IS_SAFE,
        claims.DESCENT_CONVERGES,
    ),
    caption="As in the paper, member error and diversity are sums over the 25 members. In "
    "(a) and (b), the y axis is linear near zero and logarithmic above 1.",
)
FIG_3 = GaussiansFigure(
    name="fig3",
    title="Fig. 3: eight Gaussians",
    sets=("gaussians",),
    measured=(FINAL_FIT, STABILITY),
    claims=(claims.BOUNDARY_IMPROVES, claims.NO_MINIMUM_PAST_BOUND, claims.WORKING_RULE_IS_SAFE),
    caption="The paper does not say where the clusters are, so the layout is ours. Each boundary "
    "is a majority vote of the seeds, and is shaded where at least a quarter of them disagree.",
)
TABLE_2 = ErrorTable(
    name="table2",
    title="Table II: regression",
    problem="regression",
    sets=tuple(REGRESSION_SETS),
    rivals=("Manifold", "COREG", "CoRLSR", "RF", "RBF"),
    label_rates=(0.1, 0.3, 0.5, 0.7),  # These are the table's. The text says 5%, 10% and 20%.
    splits=lambda protocol: protocol.regression_splits,
    slow_cells=(("delta", "Manifold"),),
    slow_methods={AUTOMATIC: 2},
    published_file="table2_regression.csv",
    claims=claims.on_real_sets("regression"),
    caption="The error is the test MSE divided by the target's variance. For adult it is the error "
    "rate. We could not check CoRLSR against its article. Our copy of kin40k has a standardized "
    "target, and the published errors seem to be on another scale.",
)
TABLE_4 = ErrorTable(
    name="table4",
    title="Table IV: classification",
    problem="classification",
    sets=tuple(CLASSIFICATION_SETS),
    rivals=(
        "AdaBoost",
        "Manifold",
        "SS-ELM",
        "MeanS3VM",
        "ClusterReg",
        "UDEED",
        "SemiBoost",
        "RegBoost",
    ),
    extra_baselines=("RF", "RBF"),
    label_rates=(0.05, 0.1, 0.2),
    splits=lambda protocol: protocol.classification_splits,
    slow_methods={"SemiBoost": 5},
    in_percent=True,
    published_file="table4_classification.csv",
    claims=claims.on_real_sets("classification"),
    caption="The test error is in percent. We could not check MeanS3VM, ClusterReg, UDEED and "
    "RegBoost against their articles.",
)
FIG_4 = RankFigure(
    name="fig4",
    title="Fig. 4: ranks in regression",
    table=TABLE_2,
    ranked=(SEMINCL, "COREG", "Manifold", "CoRLSR", NCL),
)
FIG_5 = RankFigure(
    name="fig5",
    title="Fig. 5: ranks in classification",
    table=TABLE_4,
    ranked=(SEMINCL, "UDEED", "Manifold", "ClusterReg", NCL),
)
FIG_6 = GrowthFigure(
    name="fig6",
    title="Fig. 6: large regression sets",
    sets=("kin40k", "sarcos"),
    compared=(SEMINCL, DEFAULTS, NCL, "Manifold", "COREG", "CoRLSR"),
    claims=(claims.ERROR_FALLS_ON_LARGE_SETS,),
    caption="The error is the test MSE divided by the target's variance.",
)
FIG_7 = GrowthFigure(
    name="fig7",
    title="Fig. 7: large classification sets",
    sets=("secstr", "acoustic"),
    compared=(SEMINCL, DEFAULTS, NCL, "MCSSB", "RegBoost", "ClusterReg"),
    in_percent=True,
    claims=FIG_6.claims,
    caption="The paper gives this figure's numbers only as a picture, which our copy lacks. We "
    "could not check MCSSB, RegBoost and ClusterReg against their articles.",
)
TABLE_6 = CostTable(
    name="table6",
    title="Table VI: growth of cost",
    sets=("random",),
    compared=(CLOSED_FORM, BLOCK_DESCENT, "MCSSB", "RegBoost", "ClusterReg"),
    published={
        BLOCK_DESCENT: ("O(W(H+M)S + WH²)", "O(WS)"),
        CLOSED_FORM: ("O(W²S + W³)", ""),
        "MCSSB": ("O(TS² + TR³)", "O(S²)"),
        "RegBoost": ("O(VS log S + TVS + TR³)", "O(S²)"),
        "ClusterReg": ("O(VS log S + TVS)", "O(S²)"),
    },
    claims=(claims.COST_IS_LINEAR,),
    caption="Each run is one fit without tuning, on random rows. S is the number of all rows.",
)

ITEMS: dict[str, Item] = {
    item.name: item
    for item in (FIG_2, FIG_3, TABLE_2, TABLE_4, FIG_4, FIG_5, FIG_6, FIG_7, TABLE_6)
}
OVERVIEW = Overview(name="claims", title="Verdicts: the paper's claims", items=(*ITEMS.values(),))
EXHIBITED: dict[str, Item] = {OVERVIEW.name: OVERVIEW} | ITEMS
