from semincl_core.live.explorers import SINC
from semincl_core.ui import explorer

explorer.show(SINC)
