"""An operator's settings. Each comes from a flag, or else from a `BOCAGE_*` variable."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import DirectoryPath, Field, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bocage.core.limits import Limits
from bocage.jobs.compiled import DEFAULT_CACHE_BYTES


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ServiceLimits(Limits):
    """The limits in force: those on each job, and those of the service that runs it."""

    deadline: float = Field(default=60, gt=0, description="Seconds that a job may take, with its wait in the queue.")
    max_queue: int = Field(default=64, ge=0, description="Jobs that may wait in each of the two lanes.")
    max_worker_bytes: int = Field(default=2 << 30, ge=1, description="Memory of one worker process (on Linux).")
    max_cache_bytes: int = Field(default=DEFAULT_CACHE_BYTES, ge=0, description="Compiled grammars in each process.")


class Settings(BaseSettings, ServiceLimits):
    model_config = SettingsConfigDict(env_prefix="BOCAGE_", env_ignore_empty=True, frozen=True, allow_inf_nan=False)

    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    port: int = Field(default=8000, ge=0, le=65535, description="The port to listen on.")
    workers: int = Field(
        default_factory=lambda: min(_usable_cores(), 8),
        ge=1,
        description="Worker processes, besides the one kept for text. By default one a core, up to 8.",
    )
    grammars: Annotated[list[DirectoryPath], NoDecode] = Field(
        default=[], description="Folders of library grammars, separated as in `PATH`."
    )

    @field_validator("grammars", mode="before")
    @classmethod
    def _split_folders(cls, folders: Any) -> Any:
        return [Path(folder) for folder in folders.split(os.pathsep) if folder] if isinstance(folders, str) else folders

    @property
    def job_limits(self) -> Limits:
        return Limits(**self.model_dump(include=set(Limits.model_fields)))

    @property
    def service_limits(self) -> ServiceLimits:
        return ServiceLimits(**self.model_dump(include=set(ServiceLimits.model_fields)))
