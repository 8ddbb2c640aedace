"""The gradebook, regrades, insight and exports."""
