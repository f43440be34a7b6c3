# The betting study's network on its 80 inputs, stopped early on games before the test.
class: games.study:GaussRankNetwork
price: open
inputs: [study_inputs]
layers: [250, 250, 250]
dropout: 0.5
momentum: 0.9 # of batch normalisation; 0.99 lags by epochs when an epoch is 40 steps
learning_rate: 0.001
beta_2: 0.999
batch_size: 512
epochs: 25
patience: 8
