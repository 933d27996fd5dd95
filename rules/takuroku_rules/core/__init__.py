"""The base types of the rules: state, commands, events, checks and games."""
