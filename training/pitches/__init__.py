"""Models of the next pitch's type and location."""
