"""The dual function, the dual value, and the gap."""
