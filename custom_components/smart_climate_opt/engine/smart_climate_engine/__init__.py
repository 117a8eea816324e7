"""Physics, money and fitted models, on numpy and the standard library alone."""
