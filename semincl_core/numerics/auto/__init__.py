"""The automatic learner's mathematics.

A view is a transformation of the inputs. Every candidate is the kernel form of an ELM on one view,
with one hidden unit for each labeled row.

    views       views that need no labels, such as the eigenvectors of the neighbour graph
    relevance   scales and directions learned from labels
    clusters    views in which unlabeled rows place the class boundaries
    kernels     the hidden units on a view, and their ridge fit
    candidates  the list of what is tried
    fitting     one candidate's fit, and its outputs on held-out labels
    targets     a logarithmic scale for skewed targets
    stacking    the weighted mean of the fitted candidates
"""
