"""The paper's figures and tables, drawn from `Results`. The command and the page share them."""
