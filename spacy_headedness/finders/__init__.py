"""Finders give every phrase one head child: rule tables, learned models, label maps."""
