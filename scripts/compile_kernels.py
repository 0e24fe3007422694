"""Compiles the kernels on two cores, so that the tests need not wait for them on one."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

from bocage.jobs.table import warm_up

if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(partial(warm_up, "heavy"), range(2)))
