"""Splits, metrics and the papers' protocols."""
