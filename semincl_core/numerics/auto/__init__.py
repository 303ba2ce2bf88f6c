"""The automatic learner's mathematics.

Every candidate is the kernel form of an ELM on a view of the inputs, with one unit per label.

    views       maps of the inputs that need no labels, the neighbour graph's among them
    relevance   scales and directions learned from labels
    clusters    views in which unlabeled rows place the class boundaries
    kernels     the hidden units on a view, and their ridge fit
    candidates  the list of what is tried
    members     one candidate's fit, and its outputs on held-out labels
    targets     a logarithmic scale for skewed targets
    stacking    the weighted mean of the members
"""
