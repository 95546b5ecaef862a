"""Thinc architectures, their features and their losses.

A head model maps a bare forest to `ChildScores`, and a converter maps a headed bare forest
to `ArcChoices`. Each returns a backprop, which takes the gradient that its loss gives.

Both are initialized with `model.initialize(X=gold)`, which adds to what they know and never
resets it. Both have two attributes: `loss`, the function in `losses` that suits their output,
and `recipe`, the config block that builds them again.

Thinc stores weights by the order of `model.walk()`, so a released architecture keeps the
order and nesting of its layers.
"""
