"""Thinc architectures.

A head model maps a bare forest to a probability for each child of a branching phrase.
A converter maps a headed bare forest to arcs. Both are initialized with
`model.initialize(X=gold)`, which adds to what they know and never resets it, and both
have two attributes: `learn(model, gold)` collects gradients and returns the loss, and
`recipe` is the config block that builds the model again.
"""
