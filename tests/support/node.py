"""Runs the judges that come from npm. A test that uses one is marked `node`."""

import json
import subprocess
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "node"


def run_node(script, given, *arguments):
    """Gives JSON to a script in tests/node, and reads the JSON that it prints last."""
    ran = subprocess.run(["node", FOLDER / script, *arguments], input=json.dumps(given), capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout.rstrip("\n").rpartition("\n")[2])
