"""The command line: thin, and with no mathematics."""
