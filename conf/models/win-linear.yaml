# Logistic regression with a ridge penalty, on the home team's lead in each input.
class: games.classic:Linear
price: open
inputs: [form_inputs, home_open_prob]
first_pitch_inputs: [lineup_strength, home_close_prob]
penalty: 1000.0
