"""The parts of the Streamlit app."""
