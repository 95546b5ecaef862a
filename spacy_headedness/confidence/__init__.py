"""The probability that a phrase, an arc, an anchor or a clause is right.

Each is a logistic function of a few features, most of them doubts that the models had on the
way. The features and their order are a stored format, since models and Docs hold weights for them.
"""
