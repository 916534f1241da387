"""What users type or save, as exact matrices, tables and formulas."""
