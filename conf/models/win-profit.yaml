# The betting study's network trained on profit, each game with its own odds.
class: games.study:ProfitNetwork
price: open
inputs:
  - wrc_plus
  - bullpen_wrc_plus_against
  - starter_career_wrc_plus_against
  - starter_era
  - margin
  - streak
  - home_home_record
  - away_road_record
  - home_open
layers: [50, 50, 50]
learning_rate: 0.001
beta_2: 0.99
batch_size: 32
epochs: 100
patience: 10
