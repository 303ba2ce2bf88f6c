"""The live channel: views of the settings, how they reach a browser, and its scripts.

Nothing here imports Streamlit, so any host can serve it.
"""
