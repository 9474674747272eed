"""Scripted conversations, played through the hook entrance: `python -m benchmarks.replay`."""
