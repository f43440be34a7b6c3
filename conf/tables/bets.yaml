# How `backtest` and `predict` choose and size bets.
min_edge: 0.02 # the expected profit on each dollar that a line discrepancy must promise
flat_stake: 100.0
bankroll: 10000.0 # Kelly stakes are shares of this fixed sum, so that profit does not compound
kelly_fraction: 0.25
largest_share: 0.05 # of the bankroll, on one bet
