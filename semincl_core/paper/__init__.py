"""Reproducing Chen, Jiang and Yao (2018). Start with `contents`.

    contents        one record for each figure or table of the paper
    kinds/          how each kind of figure or table plans its runs and draws them
    readings        the details that the paper leaves open, and our grid of choices for them
    claims          what the paper claims and how we measure it; `verdicts` judges the measurements
    sets, splits    the real data, and `example_data` for Figs. 2 and 3
    runner          computes the planned runs with `fitting/`, and returns `results`
    report/         HTML, LaTeX and CSV files

Only `runner` and `fitting/` import scikit-learn, so the app can show results without loading it.
"""
