"""Files that are not in the repository. BOCAGE_TEST_CORPUS names the folder that has `examples` and `data`."""

import os
from pathlib import Path

import pytest

_FOLDER = os.environ.get("BOCAGE_TEST_CORPUS")


def corpus(*parts):
    """A path in the corpus. Skips the test when there is no corpus."""
    if not _FOLDER:
        pytest.skip("BOCAGE_TEST_CORPUS is not set")
    return Path(_FOLDER, *parts)


def example(name):
    return corpus("examples", name).read_text(encoding="utf-8")
