# Printed by `sportlake fit-elo`, which sees only 2005-2015.
step: 0.403  # points moved for each run by which the margin beats its forecast
home_advantage: 29.9  # points
points_per_run: 65.8  # the lead in points that forecasts a one-run margin
carry_over: 0.858  # the share of a team's distance from 1500 that survives a winter
pitcher_rate: 0.0618  # the weight of the latest start in a pitcher's rolling game score
pitcher_points: 5.33  # points for each unit of that score above the league's
debut_score: -3.7  # a newcomer's score, against the league's
strikeout_share: 0.782  # the share of a game score that is strikeouts less walks
