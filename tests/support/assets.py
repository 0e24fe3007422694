"""What the service should send for a file of the playground."""

from rcssmin import cssmin
from rjsmin import jsmin


def as_served(path):
    return {".js": jsmin, ".css": cssmin}.get(path.suffix, bytes)(path.read_bytes())
