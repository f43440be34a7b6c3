class: rushing.study:Recurrent
rivals: [rush-empirical]
units: 200
dropout: 0.3
epochs: 10
patience: 3
batch_size: 64
learning_rate: 0.001
