"""The verbs of `Workspace`, one class for each area. They delegate, and hold no rules."""
