"""Hand methods, one to a file. A method writes steps on a worksheet; it never formats or checks a formula."""
