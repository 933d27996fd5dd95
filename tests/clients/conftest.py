from tests.support.server import server, server_process

__all__ = ["server", "server_process"]
