"""A seeded team that branches, writes memory and integrates through real git."""
