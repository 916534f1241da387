"""Named laws that rewrite a term, and the way from one term to another by them. Nothing here is trusted."""
