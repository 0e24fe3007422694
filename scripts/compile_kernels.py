"""Compiles the kernels on two cores, so that the tests need not wait for them on one."""

from concurrent.futures import ProcessPoolExecutor

from bocage.jobs.table import JOBS, warm_up

if __name__ == "__main__":
    names = [job.name for job in JOBS]
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(warm_up, [names, names[::-1]]))
