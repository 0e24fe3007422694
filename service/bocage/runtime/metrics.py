"""What Prometheus reads. No label holds anything that a caller chose."""

from collections.abc import Iterator
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from bocage.core.cache import CACHE
from bocage.core.version import ENGINE
from bocage.runtime.service import Service

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class ServiceMetrics(Collector):
    def __init__(self, service: Service) -> None:
        self._service = service
        self._registry = registry = CollectorRegistry()
        latency = Histogram(
            "bocage_request_duration_seconds",
            "From a request's headers to the end of its answer.",
            ["method", "route", "status"],
            buckets=_SECONDS,
            registry=registry,
        )
        self._latency_of = cache(latency.labels)
        self._refusals = Counter("bocage_refusals", "Problems answered.", ["problem", "limit"], registry=registry)
        ProcessCollector(registry=registry)
        registry.register(self)

    def note_request(self, method: str, route: str, status: int, seconds: float) -> None:
        self._latency_of(method, route, status).observe(seconds)

    def note_refusal(self, problem: str, limit: str = "") -> None:
        self._refusals.labels(problem, limit).inc()

    def exposition(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        """The figures that are read when they are asked for, and so cost a request nothing."""
        service = self._service
        lanes = service.pool.census()
        caches = {"front": CACHE.use} | {name: lane.cache for name, lane in lanes.items()}
        held = {"incoming": service.incoming.held, "outgoing": service.outgoing.held}

        yield _family("info", "The version.", "engine", {ENGINE: 1})
        yield GaugeMetricFamily("bocage_ready", "Whether /readyz answers 200.", service.ready)
        yield _family("held_bytes", "Large bodies and answers in the front process.", "direction", held)
        for name, figure, meaning in (
            ("queue_jobs", "waiting", "Jobs that wait for a worker."),
            ("workers_busy", "busy", "Workers that have a job."),
            ("workers_idle", "idle", "Workers that are warm and have none."),
            ("workers_starting", "starting", "Workers that are down or warming up."),
            ("workers_resident_bytes", "resident_bytes", "The warm workers' memory."),
            ("worker_exits_total", "exits", "Workers that died or were stopped."),
        ):
            yield _family(name, meaning, "lane", {label: getattr(lane, figure) for label, lane in lanes.items()})
        for name, figure, meaning in (
            ("cache_bytes", "size", "Compiled grammars, as estimated."),
            ("cache_hits_total", "hits", "Look-ups that found a compiled grammar."),
            ("cache_misses_total", "misses", "Look-ups that did not."),
        ):
            yield _family(name, meaning, "cache", {label: getattr(use, figure) for label, use in caches.items()})


def _family(name: str, meaning: str, label: str, values: dict[str, int]) -> Metric:
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    family = kind(f"bocage_{name}", meaning, labels=[label])
    for which, value in values.items():
        family.add_metric([which], value)
    return family
