"""scikit-learn estimators: thin wrappers that validate input and call the numerics."""
