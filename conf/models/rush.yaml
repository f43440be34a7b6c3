class: rushing.grid:Rush
rivals: [rush-empirical] # trained and scored on the same plays
width: 32
dropout: 0.2
epochs: 24
batch_size: 64
learning_rate: 0.004
weight_decay: 0.05
