"""One module of messages for each topic."""
