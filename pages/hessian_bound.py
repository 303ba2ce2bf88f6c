from semincl_core.live.explorers import HESSIAN
from semincl_core.ui import explorer

explorer.show(HESSIAN)
