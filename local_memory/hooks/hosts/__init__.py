"""One translator a host: `read` fills the neutral event, `write` words the neutral reply."""
