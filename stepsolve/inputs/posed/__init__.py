"""Each problem as it was posed: a frozen record, read whole before any method starts."""
