"""Comparing methods on random splits. `compare` and `semincl reproduce` both build on this.

arguments       checks of the methods and the label rates
sets            a user's inputs and targets, checked and encoded
splits          labeled, unlabeled and test rows, and the error on the test rows
trials          one method on one split
runs            many runs on joblib's workers, with each finished run kept in a store
backends        where those workers run: on this machine or on a Dask cluster
fingerprint     tells whether a method or a data set has changed
ranks           mean errors, ranks, tests and the critical-difference diagram
sheet           tables as HTML and LaTeX
result          what `compare` returns
"""
