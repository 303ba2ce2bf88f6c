from semincl_core.live.explorers import PLAYGROUND
from semincl_core.ui import explorer

explorer.show(PLAYGROUND)
