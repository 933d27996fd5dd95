from takuroku.testing.table import AKI, BEN, EVENING, GM, SIGNER, WATCHER, Table, only, refused  # noqa: F401
