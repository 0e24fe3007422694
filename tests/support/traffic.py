"""A mix of requests for every generator, and clients that keep sending them."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

from PIL import Image


def hill():
    picture = io.BytesIO()
    Image.radial_gradient("L").resize((32, 32)).save(picture, "PNG")
    return picture.getvalue()


def mixed_requests(seed):
    """Arguments for `httpx.Client.request`. Each posted grammar is new with each seed."""
    maze = {"problem": "maze", "maximize": "path", "population": 10, "generations": 3, "seed": seed}
    return [
        {"method": "GET", "url": f"/v1/quests/village?seed={seed}&count=3"},
        {"method": "POST", "url": f"/v1/quests?seed={seed}", "content": f"a -> b b n{seed}\nb -> x | y | z"},
        {"method": "POST", "url": "/v1/grammars/check", "content": f"a -> x | n{seed}"},
        {"method": "GET", "url": f"/v1/trees/bush?seed={seed}&format=glb"},
        {"method": "POST", "url": "/v1/roads", "json": {"library": "grid", "size": [400, 400], "seed": seed}},
        {"method": "POST", "url": "/v1/terrain?format=glb", "content": hill()},
        {"method": "POST", "url": "/v1/levels/evolve", "json": maze},
    ]


@contextmanager
def steady_load(client, clients=3, most_requests=20_000):
    """Gives the list of the answers so far, which grows until the end of the `with`."""
    answers, seeds, is_over = [], count(), threading.Event()

    def keep_asking():
        while not is_over.is_set() and len(answers) < most_requests:
            for request in mixed_requests(next(seeds)):
                answers.append(client.request(**request))

    with ThreadPoolExecutor(clients) as threads:
        askers = [threads.submit(keep_asking) for _ in range(clients)]
        try:
            yield answers
        finally:
            is_over.set()
            for asker in askers:
                asker.result()
