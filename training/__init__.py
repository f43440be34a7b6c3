"""The Petastorm stream, models, scores, backtest and reports. No Spark."""
