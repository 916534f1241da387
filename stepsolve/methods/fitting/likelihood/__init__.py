"""Maximum likelihood, and the maximum of a posterior."""
