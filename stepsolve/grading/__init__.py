"""Judge a user's own answer by what defines it, so that any valid sign, scale, order or rounding passes."""
