"""Documents made from files of commands: a sheet of problems, and notes with markers to fill."""
