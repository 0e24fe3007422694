"""An operator's settings. Each comes from a flag, or else from a `BOCAGE_*` variable."""

import os
import re
import sys
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import DirectoryPath, Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bocage.core.cache import DEFAULT_CACHE_BYTES
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits, setting
from bocage.jobs.table import JOB_NAMES
from bocage.runtime.cores import usable_cores
from bocage.runtime.logs import Format, Level

_KEY = re.compile(r"[!-~]+")
_ORIGIN = re.compile(r"\*|[a-z][a-z\d+.-]*://[a-z\d.:\[\]_-]+")
_SECRET = re.compile("KEY|TOKEN|SECRET|PASSWORD|AUTH")
_SERVICE_LINK = re.compile(r"^\w*_(?:SERVICE_|PORT_\d|PORT=\w+://)")
"""What Kubernetes sets for a Service whose name starts with `bocage`."""


class ServiceLimits(Limits):
    """The limits in force: those on each job, and those of the service that runs it."""

    deadline: float = Field(default=60, gt=0, description="Seconds that a job may take, with its wait in the queue.")
    max_queue: int = Field(default=64, ge=0, description="Jobs that may wait in each of the two lanes.")
    max_worker_bytes: int = Field(default=2 << 30, ge=1, description="Memory of one worker process (on Linux).")
    max_cache_bytes: int = Field(default=DEFAULT_CACHE_BYTES, ge=0, description="Compiled grammars in each process.")
    max_incoming_bytes: int = Field(default=64 << 20, ge=1, description="Large bodies of all requests under way.")
    max_outgoing_bytes: int = Field(default=512 << 20, ge=1, description="Large answers that are still being sent.")
    max_transfer_seconds: float = Field(
        default=60, gt=0, description="Seconds for a body to arrive, or for a client to read more of its answer."
    )


class Settings(BaseSettings, ServiceLimits):
    model_config = SettingsConfigDict(env_prefix="BOCAGE_", env_ignore_empty=True, frozen=True, allow_inf_nan=False)

    host: str = Field(default="127.0.0.1", description="The address to listen on. This one brings `::1` with it.")
    port: int = Field(default=8000, ge=0, le=65535, description="The port to listen on.")
    workers: int = Field(
        default_factory=lambda: min(usable_cores(), 8),
        ge=1,
        description="Worker processes, besides the one kept for text. By default one a core that it may use, up to 8.",
    )
    grammars: Annotated[list[DirectoryPath], NoDecode] = Field(
        default=[], description="Folders of library grammars, separated as in `PATH`."
    )
    api_keys: Annotated[list[SecretStr], NoDecode] = Field(
        default=[], description="Keys, with commas. If there are any, `/v1` and `/metrics` need one."
    )
    cors_origins: Annotated[list[str], NoDecode] = Field(
        default=[], description="Origins whose pages may call the API, with commas, or `*`."
    )
    warm_up: Annotated[list[str], NoDecode] = Field(
        default_factory=lambda: list(JOB_NAMES),
        description="The jobs that a worker loads before it is ready, such as `quests,trees`. By default all. "
        "Any other loads with its first request.",
    )
    log_format: Format = Field(
        default_factory=lambda: "plain" if sys.stderr.isatty() else "json",
        description="`json` or `plain`. By default `plain` on a terminal, and else `json`.",
    )
    log_level: Level = Field(
        default="info", description="`debug` adds probes; `warning` and `error` leave out ordinary requests."
    )
    notice_seconds: int = Field(
        default=1, ge=0, description="After SIGTERM, how long `/readyz` fails while requests are still taken."
    )
    drain_seconds: int = Field(default=20, ge=0, description="After that, how long running jobs have to finish.")

    @field_validator("port", mode="before")
    @classmethod
    def _pass_over_a_service_link(cls, port: Any) -> Any:
        """Kubernetes sets BOCAGE_PORT to the address of a Service named `bocage`."""
        return cls.model_fields["port"].default if str(port).startswith("tcp://") else port

    @field_validator("grammars", mode="before")
    @classmethod
    def _split_folders(cls, folders: Any) -> Any:
        return [Path(folder) for folder in folders.split(os.pathsep) if folder] if isinstance(folders, str) else folders

    @field_validator("warm_up", mode="before")
    @classmethod
    def _split_jobs(cls, jobs: Any) -> Any:
        return _split(jobs, re.compile("|".join(JOB_NAMES)), f"The jobs are {', '.join(JOB_NAMES)}.")

    @field_validator("api_keys", mode="before")
    @classmethod
    def _split_keys(cls, keys: Any) -> Any:
        return _split(keys, _KEY, "A key is printable ASCII with no spaces, and commas go between keys.")

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _split_origins(cls, origins: Any) -> Any:
        return _split(origins, _ORIGIN, "An origin is like `https://example.com`: in lower case, with no path.")

    @property
    def job_limits(self) -> Limits:
        return Limits(**self.model_dump(include=set(Limits.model_fields)))

    @property
    def service_limits(self) -> ServiceLimits:
        return ServiceLimits(**self.model_dump(include=set(ServiceLimits.model_fields)))


def require_sound_environment() -> None:
    """Refuses a variable that was meant as a setting and would be ignored: the service might start open to all.

    Other names pass, as a platform or a game may set its own with this prefix.
    """
    given = {name.upper(): value for name, value in os.environ.items() if name.upper().startswith("BOCAGE")}
    if given.get(setting("api_keys")) == "":
        raise InvalidField.named(setting("api_keys"), "It is set, and empty. Give a key, or unset it to need none.")
    known = [name.upper() for name in (*Settings.model_fields, "kernel_cache")]
    for name in sorted(given.keys() - map(setting, known)):
        own = name.removeprefix("BOCAGE").lstrip("_")
        meant = ["API_KEYS"] if _SECRET.search(own) else get_close_matches(own, known, 1, 0.75)
        if meant and setting(meant[0]) not in given and not _SERVICE_LINK.search(f"{name}={given[name]}"):
            raise InvalidField.named(name, f"There is no such setting. Did you mean {setting(meant[0])}?")


def _split(listed: Any, form: re.Pattern[str], rule: str) -> Any:
    """An empty item is a mistake too: a list of keys that lost them all must not open the service."""
    if not isinstance(listed, str):
        return listed
    items = [item.strip() for item in listed.split(",")]
    for number, item in enumerate(items, 1):
        if not form.fullmatch(item):
            raise ValueError(f"Item {number} is not valid. {rule}")
    return items
