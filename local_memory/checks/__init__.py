"""Lint: what is wrong with a store, or with a commit to it."""
