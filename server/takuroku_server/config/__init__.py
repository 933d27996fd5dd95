"""The operator's settings, the limits, the data folder and the server's refusals."""
