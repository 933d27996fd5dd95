"""What Takuroku is measured against. Each does its job in the plain way that its own manual shows."""
