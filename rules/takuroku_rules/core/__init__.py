"""The base types of the rules: state, commands, events, checks and games.

The state holds checks, and a check decides events from the state and its game. So `check`, `event`, `viewpoint` and
`context` import a few later modules, for annotations only. pyproject.toml lists those imports.
"""
