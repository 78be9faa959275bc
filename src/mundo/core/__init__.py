"""Immutable values over arrays, and the errors, threads and progress that every layer shares."""
