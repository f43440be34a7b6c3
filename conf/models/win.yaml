# Our best. Every value here was chosen on seasons before 2016.
class: games.ensemble:Ensemble
price: open
use_prices: true
inputs:
  - form_inputs
  - pitcher_score
  - starter_recent_era
  - starter_recent_fip
  - starter_last_pitches
  - starter_days_since_pitched
  - starter_career_innings_per_start
  - starter_career_fip
  - starter_starts
  - woba_vs_hand
  - bullpen_pitches_yesterday
  - time_zone_change
  - rest_days
  - last_ten
  - recent_margin
first_pitch_inputs: [lineup_strength]
years: 12 # of the latest games to learn from
members: 8
units: 16
penalties: {form: 1500, move: 30, hidden: 10, miss: 40000}
learning_rate: 0.01
epochs: 12
steps_per_epoch: 64
