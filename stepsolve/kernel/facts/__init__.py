"""What facts imply, and whether they can hold: as conditions on real numbers, and by an example."""
