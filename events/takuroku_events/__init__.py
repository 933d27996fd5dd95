"""The log: entries, their hash chain, fair dice, archives and the store."""
