"""Written mathematics to terms and claims, and back."""
