from takuroku.testing.bots import WORDS, Bot, moves, plain, played  # noqa: F401
