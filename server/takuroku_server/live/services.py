"""What all the tables of a node share."""

from takuroku_events.store import Store
from takuroku_server.cluster.pubsub import News
from takuroku_server.config.settings import Keys, Settings
from takuroku_server.guards.cpu_share import Pace
from takuroku_server.guards.rates import Rates
from takuroku_server.guards.unread import Unread
from takuroku_server.jobs.runner import Jobs
from takuroku_server.live.allowances import Allowances
from takuroku_server.live.outbox import Post
from takuroku_server.runtime.metrics import Metrics
from takuroku_server.runtime.tasks import Tasks
from takuroku_server.storage.async_store import Storage


class Services:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.limits = limits = settings.limits
        self.keys = Keys(settings.secret)
        self.storage = Storage(store, limits.store_seconds)
        self.jobs = Jobs(settings, self.storage)
        self.rates = Rates(settings.limits)
        factor = limits.rate_factor
        peak = Pace(limits.peak_work_per_second * factor, limits.peak_work_burst * factor)
        self.pace = Pace(limits.work_per_second * factor, limits.work_burst * factor, peak)
        self.metrics = Metrics()
        self.news = News(settings.redis, self.keys.signer.key)
        self.allowances = Allowances(self.storage, self.pace, self.rates.table_writing, limits)
        self.unread = Unread(limits.unread_bytes)
        self.post = Post(self.unread)
        self.tasks = Tasks()
