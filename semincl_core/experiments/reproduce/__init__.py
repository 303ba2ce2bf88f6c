"""Reproducing Chen, Jiang and Yao (2018).

    plan → tasks (methods, synthetic) → runner → results → tables, ranks, growth → claims

Only the modules from `tasks` to `runner` import scikit-learn, so results can be shown without it.
"""
