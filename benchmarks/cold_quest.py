"""Reads a grammar, and prints the CPU seconds that it takes from request to first quest.

It uses only the public interface, so that any release can run it.
"""

import gc
import sys
import time

import bocage


def seconds(grammar: str) -> float:
    gc.collect()
    start = time.process_time()
    assert bocage.generate_quests(bocage.QuestsRequest(grammar=grammar, seed=1))["quests"]
    return time.process_time() - start


if __name__ == "__main__":
    for warm_up in ('quest -> "{word.a}" : 1 + 1\nword -> oak', '{"origin": ["oak"]}'):
        seconds(warm_up)
    print(seconds(sys.stdin.buffer.read().decode()))
