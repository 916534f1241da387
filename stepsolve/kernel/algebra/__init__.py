"""Values, and what can be shown of them. Nothing here knows of names or claims."""
