# Gradient-boosted trees. `trees` goes to XGBoost as it is.
class: games.classic:BoostedTrees
price: open
inputs: [form_inputs, elo_prob, home_open_prob]
first_pitch_inputs: [lineup_strength, home_close_prob]
trees: {max_depth: 2, eta: 0.03, min_child_weight: 50, subsample: 0.6, colsample_bytree: 0.5}
rounds: 1000
patience: 50
