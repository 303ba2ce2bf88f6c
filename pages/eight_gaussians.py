from semincl_core.live.explorers import GAUSSIANS
from semincl_core.ui import explorer

explorer.show(GAUSSIANS)
