"""The check of each theorem in ``model.theorems``, in the module of the same name."""
