"""The spaCy side: pipes, extensions, storage on the Doc, and the bridge to benepar."""
