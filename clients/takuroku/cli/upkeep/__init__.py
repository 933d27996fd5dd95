"""The operator's commands. Each imports the store only when it runs, so that `takuroku --help` is quick."""
