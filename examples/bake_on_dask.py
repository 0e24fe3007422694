"""Bakes a world on a Dask cluster: `python bake_on_dask.py FOLDER [SCHEDULER]`.

Its workers need Bocage installed, and nothing else: they are sent the grammars, and send the chunks back.
With no scheduler's address, it starts a cluster on this machine. Stop it at any time, and run it again to go on.
"""

import sys

from distributed import Client

import bocage

WORLD = bocage.WorldsRequest(library="shire", seed=7, size=[2048, 1024], chunk_size=512, detail=1, instancing=True)


def main(folder: str, scheduler: str | None = None) -> None:
    # A chunk is work for one core, so each worker is a process with one thread.
    local = {} if scheduler else {"threads_per_worker": 1, "n_workers": 2, "dashboard_address": None}
    with Client(scheduler, **local) as client:
        tileset = bocage.bake_world(WORLD, folder, executor=client.get_executor(pure=False), progress=show)
    print(f"\nWrote {tileset}")


def show(done: int, count: int) -> None:
    print(f"\r{done} of {count} chunks", end="", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
