"""Finding memories: text analysis, the Whoosh index, ranking, and recall for prompts."""
