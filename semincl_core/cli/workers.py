from semincl_core.bench.workers import LOCAL_CLUSTER as LOCAL_CLUSTER
from semincl_core.bench.workers import dask_workers as dask_workers
from semincl_core.bench.workers import process_workers as process_workers
