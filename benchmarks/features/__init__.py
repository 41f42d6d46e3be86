"""Times each feature through each interface, on each engine and at each size."""
