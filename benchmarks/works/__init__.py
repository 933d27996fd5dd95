"""The kinds of work. Each is a function that takes the `Run` and returns its `Section` of the report."""
