"""The kinds of figure and table in the paper. Each kind plans its runs and draws them."""
