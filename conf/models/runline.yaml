# `win`, and then the winner's margin, which grows with the runs to be expected.
extends: win
class: games.runline:RunLine
scoring_inputs: [total_open, park_run_factor, league_runs_per_game, scheduled_innings]
margin_penalty: 100.0
