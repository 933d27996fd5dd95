"""Starting and stopping a server: its keys, its socket and its processes."""
