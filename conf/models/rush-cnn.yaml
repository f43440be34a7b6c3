class: rushing.study:Convolutional
rivals: [rush-empirical]
filters: [32, 64]
dropout: 0.3
l2: 0.0001
epochs: 10
patience: 3
batch_size: 64
learning_rate: 0.001
