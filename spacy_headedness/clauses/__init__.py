"""Who did what: each verb with its arguments, read from a tree and its UD arcs.

The arcs say which word depends on which, and the tree says where each phrase ends. Words are
numbered across the batch of trees, as in `Arcs`.
"""
