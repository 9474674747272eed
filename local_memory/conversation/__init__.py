"""What an agent is told in a conversation, and what we remember of having told it."""
