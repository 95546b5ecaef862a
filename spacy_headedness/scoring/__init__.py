"""Metrics for heads, dependencies and brackets."""
