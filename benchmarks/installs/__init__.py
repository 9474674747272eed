"""Installing the built package as users do, and using it outside the checkout."""
