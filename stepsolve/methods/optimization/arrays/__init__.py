"""Programs in vectors and matrices of any size."""
