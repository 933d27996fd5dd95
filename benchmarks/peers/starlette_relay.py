"""Rolls two dice for each command and tells the table. It has no seats, rules or log, and stores nothing.

Like Takuroku, it runs on uvloop and compresses nothing. Usage: python -m benchmarks.peers.starlette_relay PORT
"""

import sys
from collections import Counter, defaultdict
from datetime import UTC, datetime
from random import randint

import uvicorn
from msgspec import json
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket

rooms: defaultdict[str, list[WebSocket]] = defaultdict(list)
heads: Counter[str] = Counter()


async def relay(socket: WebSocket) -> None:
    table = socket.path_params["table"]
    await socket.accept()
    rooms[table].append(socket)
    try:
        async for text in socket.iter_text():
            command = json.decode(text)
            seq = heads[table] = heads[table] + 1
            event = {"seq": seq, "at": datetime.now(UTC), "command": command, "dice": [randint(1, 6), randint(1, 6)]}
            frame = json.encode({"op": "event", "event": event}).decode()
            for other in rooms[table]:
                await other.send_text(frame)
            await socket.send_text(json.encode({"op": "ack", "id": command["id"], "seq": seq}).decode())
    finally:
        rooms[table].remove(socket)


if __name__ == "__main__":
    uvicorn.run(
        Starlette(routes=[WebSocketRoute("/{table}", relay)]),
        host="127.0.0.1",
        port=int(sys.argv[1]),
        loop="uvloop",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        log_level="warning",
    )
