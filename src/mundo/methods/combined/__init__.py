"""The default method: every kind of evidence, weighed by a small neural network."""
