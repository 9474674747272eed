"""The stores on disk: where they are, what is in them, and how they change."""
