"""The predictors, behind one interface."""
