"""The types of all that a server and its clients send each other, as docs/protocol.md describes it.

The page's types are generated from these. After changing one, or a type that it holds, run `scripts/wire-types`.
The Python client imports `frames` and `lobby`, so those two import no projection, which would slow its start.
"""
