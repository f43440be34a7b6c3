class: rushing.study:FeedForward
rivals: [rush-empirical]
epochs: 10
patience: 3
batch_size: 64
learning_rate: 0.001
