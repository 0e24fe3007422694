"""Compiles the kernels on two cores, so that the tests need not wait for them on one."""

from concurrent.futures import ProcessPoolExecutor

from bocage.jobs.table import WARM_UPS, warm_up

if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(warm_up, [WARM_UPS, WARM_UPS[::-1]]))
