"""Charts. Each function takes settings and returns a `Chart`, with or without Streamlit."""
