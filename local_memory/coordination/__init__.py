"""Leases and signals, for agents that work side by side in one clone or its worktrees."""
