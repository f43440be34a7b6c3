class: rushing.study:Autoencoder
rivals: [rush-empirical]
encoder: [256, 128, 64]
encoder_epochs: 100
epochs: 10
patience: 3
batch_size: 64
learning_rate: 0.001
