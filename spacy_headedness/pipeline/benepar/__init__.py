"""Running and training benepar models. Only `charts` and `settings` work without benepar."""
