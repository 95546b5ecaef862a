"""The bridge to benepar's own pipe and extensions."""
