"""Results as HTML, LaTeX and CSV. The command and the page share this code."""
