"""Combines many tables' requests of one kind into one call to the store."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Generic, TypeVar

from takuroku_events.store.errors import OVERDUE, StoreUnavailable

Request = TypeVar("Request")
Reply = TypeVar("Reply")


class RequestBatcher(Generic[Request, Reply]):
    """All requests that arrive during one call of `work` go into the next, so a lone request is not delayed.

    `work` runs on `threads`, and replies to each request in order. This is used from one event loop.
    """

    def __init__(self, work: Callable[[Sequence[Request]], Sequence[Reply]], threads: Executor, most: int) -> None:
        self._work, self._threads, self._most = work, threads, most
        self._waiting: list[tuple[Request, asyncio.Future[Reply]]] = []
        self._sent: list[tuple[Request, asyncio.Future[Reply]]] = []
        self._working: asyncio.Task[None] | None = None

    def ask(self, request: Request) -> asyncio.Future[Reply]:
        """Cancelling the future does not cancel the request."""
        reply = asyncio.get_running_loop().create_future()
        self._waiting.append((request, reply))
        if self._working is None:
            self._working = asyncio.create_task(self._run_batches())
        return reply

    def give_up(self) -> None:
        """Refuse everyone who waits. Requests that were sent may still be carried out; the others never are."""
        waiting, self._waiting = self._waiting, []
        _fail(self._sent + waiting, StoreUnavailable(OVERDUE))

    async def finish(self) -> None:
        if self._working:
            await self._working

    async def _run_batches(self) -> None:
        try:
            while self._waiting:
                self._sent, self._waiting = self._waiting[: self._most], self._waiting[self._most :]
                await self._answer(self._sent)
        finally:
            self._sent, self._working = [], None

    async def _answer(self, batch: list[tuple[Request, asyncio.Future[Reply]]]) -> None:
        requests = [request for request, _ in batch]
        try:
            results = await asyncio.get_running_loop().run_in_executor(self._threads, self._work, requests)
        except Exception as problem:
            if len(batch) > 1 and not isinstance(problem, StoreUnavailable):
                # The database itself works, so retry one by one: one table's error must not fail the others.
                for waiting in batch:
                    await self._answer([waiting])
                return
            _fail(batch, problem)
            return
        for (_, reply), result in zip(batch, results, strict=True):
            if not reply.done():
                reply.set_result(result)


def _fail(batch: list[tuple[Request, asyncio.Future[Reply]]], problem: Exception) -> None:
    for _, reply in batch:
        if not reply.done():
            reply.set_exception(problem)
