"""How many cores this process may use. A container sees all of its host's, and its own share is in its cgroup."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath


def usable_cores(root: Path = Path("/")) -> int:
    seen = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([seen, *(math.ceil(quota) for quota in _quotas(root))])


def _quotas(root: Path) -> Iterator[float]:
    """In cores. No limit is written as `max` in cgroup v2, and as -1 in v1."""
    for folder in _groups(root):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):
                quota, period = (int(word) for name in names for word in (folder / name).read_text().split())
                if quota > 0 and period > 0:
                    yield quota / period


def _groups(root: Path) -> Iterator[Path]:
    """This process's groups and all above them: any may hold the limit, and a container may see only the top."""
    with suppress(OSError, ValueError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                mount, group = root / "sys/fs/cgroup" / ("cpu" if controllers else ""), PurePosixPath(path.lstrip("/"))
                yield from (mount / one for one in (group, *group.parents))
