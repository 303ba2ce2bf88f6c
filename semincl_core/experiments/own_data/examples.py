"""Tables that ship with scikit-learn, as the CSV files that a user would bring."""

from functools import cache
from typing import NamedTuple


class Example(NamedTuple):
    title: str
    target: str
    credit: str


EXAMPLES = {
    "breast_cancer": Example(
        "Breast cancer", "diagnosis", "Wolberg, Street and Mangasarian, University of Wisconsin"
    ),
    "wine": Example("Wine", "cultivar", "Forina and others, PARVUS"),
    "digits": Example("Digits", "digit", "Alpaydin and Kaynak"),
    "diabetes": Example("Diabetes", "progression", "Efron, Hastie, Johnstone and Tibshirani"),
}


@cache
def example_file(name: str) -> bytes:
    from sklearn import datasets

    options = {"scaled": False} if name == "diabetes" else {}
    bunch = getattr(datasets, f"load_{name}")(as_frame=True, **options)
    target = bunch.target_names[bunch.target] if "target_names" in bunch else bunch.target
    return bunch.data.assign(**{EXAMPLES[name].target: target}).to_csv(index=False).encode()
