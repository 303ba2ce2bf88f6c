"""A small table, and ways to read it."""

from io import BytesIO

import numpy as np
import pandas as pd

from semincl_core.data.tables import PAGE_LIMITS, Layout
from semincl_core.data.tables.reader import read_table
from semincl_core.experiments.own_data.study import Choices, Study


def customers(n=40):
    """`plan` follows the sign of `balance`, and every third row lacks it."""
    rng = np.random.default_rng(0)
    balance = (rng.choice([-1, 1], n) * rng.uniform(900, 3000, n)).round(2)
    table = pd.DataFrame(
        {
            "id": np.arange(n) + 101,
            "city": rng.choice(["Zürich", "São Paulo", "Oslo"], n),
            "balance": balance,
            "age": rng.integers(18, 80, n),
            "plan": np.where(balance > 0, "gold", "basic"),
        }
    )
    table.loc[2::3, "plan"] = None
    return table


def csv(table, **options):
    return table.to_csv(index=False, lineterminator="\n", **options)


def xlsx(**sheets):
    with pd.ExcelWriter(file := BytesIO(), engine="openpyxl") as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False, startrow=2)
    return file.getvalue()


def read(content, limits=PAGE_LIMITS, **layout):
    content = content.encode() if isinstance(content, str) else content
    return read_table(BytesIO(content), Layout(**layout), limits)


def study(content, target="plan", **choices):
    return Study(read(content), Choices(target, **choices))


def matrix(study):
    return study.encode(study.inputs)
