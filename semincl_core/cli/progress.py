from semincl_core.bench.progress import progress_bar as progress_bar
