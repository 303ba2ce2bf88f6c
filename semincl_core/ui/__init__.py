"""Streamlit parts, and the quick channel that lets charts follow a slider between reruns."""
