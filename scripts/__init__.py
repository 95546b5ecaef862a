"""The steps of `project.yml`: the paper's experiments, and the bundled models."""
