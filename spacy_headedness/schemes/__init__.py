"""Dependency schemes: what a converter's output must obey, read from a file and enforced."""
