"""What protects a node from its clients: origins, rates, shares of CPU and bounds on memory."""
