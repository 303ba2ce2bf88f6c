# TEMPORARY
from semincl_core.figures.subplots import PageSize as Page
from semincl_core.figures.subplots import arrange, spec_of

__all__ = ["Page", "arrange", "spec_of"]
