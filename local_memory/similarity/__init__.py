"""Finding memories that say the same thing, or opposite things, without a model."""
