"""Tables II and IV as printed in Chen, Jiang and Yao (2018), read from the article's text."""

from importlib.resources import files

import pandas as pd

_FILES = {"table2": "table2_regression.csv", "table4": "table4_classification.csv"}


def published_table(name: str) -> pd.DataFrame:
    """One row a cell: dataset, label_rate, method, mean, std, and a note where it was garbled."""
    with (files(__name__) / _FILES[name]).open(encoding="utf-8") as file:
        table = pd.read_csv(file)
    return table if "note" in table else table.assign(note=None)
