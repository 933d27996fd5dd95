"""What Prometheus may read. No label holds anything that a user chose."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.sockets = Gauge("takuroku_sockets", "Open websockets", registry=registry)
        self.tables = Gauge("takuroku_tables", "Tables in memory", registry=registry)
        self.store_up = Gauge("takuroku_store_up", "1 if the database reads and commits in time", registry=registry)
        self.redis_up = Gauge("takuroku_redis_up", "1 if Redis is connected", registry=registry)
        self.commands = Histogram(
            "takuroku_command_seconds",
            "From a command's arrival to its ack",
            buckets=(0.002, 0.005, 0.02, 0.1, 0.5, 2.5),
            registry=registry,
        )
        self.refusals = Counter("takuroku_refusals", "Refusals, by code", ["code"], registry=registry)
        self.conflicts = Counter("takuroku_conflicts", "Commits that another node got ahead of", registry=registry)
        self.missed = Counter("takuroku_missed_shares", "Witnesses that did not answer in time", registry=registry)
