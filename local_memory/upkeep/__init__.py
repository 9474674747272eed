"""Keeping memory true: checked against the code, weighed by evidence, tidied and reviewed."""
