"""The server as processes: one that serves until it is signalled, or several of them on one socket."""

import asyncio
import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import NoReturn

from takuroku_events.refusal import Refusal
from takuroku_rules.games import all_games
from takuroku_rules.notation import parse
from takuroku_server.boot.listening import serving
from takuroku_server.config.settings import Settings
from takuroku_server.node.node import ready_store
from takuroku_server.runtime.json_logging import log_to_stderr

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    import resource

    from uvloop import new_event_loop

logger = logging.getLogger(__name__)
_RESPAWN_SECONDS = 0.5
_STOP_SECONDS = 9
"""Longer than an orderly stop, and shorter than the 10 s after which Docker kills."""


class _Stop:
    """A plain flag, since a signal's handler may take no lock."""

    def __init__(self) -> None:
        self.asked = False
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._ask)

    def _ask(self, *_: object) -> None:
        self.asked = True


def serve(settings: Settings, listener: socket.socket, started: Callable[[], None]) -> None:
    """Serve until SIGTERM or Ctrl+C."""
    log_to_stderr()
    stop = _Stop()
    Thread(target=_enforce, args=(stop,), name="takuroku-stop", daemon=True).start()
    _allow_many_sockets()
    # Warm up now, so that no table is held up by another's first game or first roll.
    all_games()
    parse("1D6")
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        runner.run(_serve(settings, listener, started, stop))


def serve_with_workers(settings: Settings, listener: socket.socket, started: Callable[[], None], count: int) -> None:
    """Each worker is a node of its own, and a worker that dies is replaced.

    uvicorn's supervisor runs only its own `Server`, which closes sockets before a node can drain, and it waits for a
    stopping worker without a deadline. Gunicorn does not run on Windows.
    """
    log_to_stderr()
    ready_store(settings).close()
    stop = _Stop()
    workers = [_spawn(settings, listener) for _ in range(count)]
    started()
    try:
        while not stop.asked:
            for place, worker in enumerate(workers):
                if not worker.is_alive():
                    logger.error("worker_died", extra={"code": worker.exitcode})
                    workers[place] = _spawn(settings, listener)
            time.sleep(_RESPAWN_SECONDS)
    finally:
        listener.close()
        for worker in workers:
            worker.terminate()
        deadline = time.monotonic() + _STOP_SECONDS + _RESPAWN_SECONDS
        for worker in workers:
            worker.join(max(0, deadline - time.monotonic()))
            worker.kill()


async def _serve(settings: Settings, listener: socket.socket, started: Callable[[], None], stop: _Stop) -> None:
    async with serving(settings, listener) as node:
        # What is loaded by now is never freed, and play makes almost no cycles, so collect garbage rarely.
        gc.freeze()
        gc.set_threshold(20_000, 20, 20)
        # The event loop and the writer's thread should not wait long for each other.
        sys.setswitchinterval(0.001)
        started()
        logger.info("serving")
        while not stop.asked:  # noqa: ASYNC110 - set by a signal
            await asyncio.sleep(0.1)
    if node.services.storage.overdue:
        _stop_now()
    logger.info("stopped")


def _enforce(stop: _Stop) -> None:
    """Force an exit if a stop takes too long. A worker also stops when its parent is gone."""
    parent = multiprocessing.parent_process()
    while not stop.asked:
        time.sleep(0.2)
        if parent and not parent.is_alive():
            stop.asked = True
    time.sleep(_STOP_SECONDS)
    _stop_now()


def _stop_now() -> NoReturn:
    """A normal exit would wait for threads that wait for the database. All that was acknowledged is durable."""
    logger.warning("stopped_without_waiting")
    os._exit(0)


def _spawn(settings: Settings, listener: socket.socket) -> BaseProcess:
    worker = multiprocessing.get_context("spawn").Process(target=_work, args=(settings, listener))
    worker.start()
    return worker


def _work(settings: Settings, listener: socket.socket) -> None:
    try:
        serve(settings, listener, lambda: None)
    except Refusal as reason:
        logger.error("cannot_start", extra={"code": reason.code})
        sys.exit(2)


def _allow_many_sockets() -> None:
    """Raise the limit on open files, which is often only about a thousand by default."""
    if sys.platform != "win32":
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (10_240 if most == resource.RLIM_INFINITY else most, most))
