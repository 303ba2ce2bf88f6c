from semincl_core.bench.sheet import STYLE as STYLE
from semincl_core.bench.sheet import Cell as Cell
from semincl_core.bench.sheet import Sheet as Sheet
from semincl_core.bench.sheet import interval_text as interval_text
