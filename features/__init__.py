"""Pure functions from DataFrames to a DataFrame. No I/O, no session."""
