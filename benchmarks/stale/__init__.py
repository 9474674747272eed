"""How well, and how fast, `stale` finds the memories that the code has left behind."""
