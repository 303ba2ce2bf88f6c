"""The code that fits models. It imports scikit-learn, which is slow to load."""
