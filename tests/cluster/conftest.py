from tests.support.services import postgres, redis_server  # noqa: F401
