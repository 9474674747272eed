"""Memory in and out: other tools' formats, our own archive, and links to other repos."""
