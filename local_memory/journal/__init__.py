"""Learning from work: what happened in conversations, and handing it back when it matters."""
