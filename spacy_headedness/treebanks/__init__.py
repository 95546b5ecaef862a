"""Reading and writing treebanks, and deriving gold heads from their dependencies."""
