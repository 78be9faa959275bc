"""Sequence search, landmarks and embeddings."""
