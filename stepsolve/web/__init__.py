"""The page: a server on this computer, its worker processes, and the files that the browser runs."""
