"""Words that stand far from their governor, and the gaps where they belong.

In "the van that she wanted to sell", *that* is a **filler**, and its **gap** is the missing object
of *sell*. A treebank's traces state the gap. Where there are none, the gap finder picks it.
"""
