# McKenna, Xu and Allman's classifier.
class: pitches.networks:Embedding
game_types: [regular]
embedding: 50
layers: [256, 128, 64]
activation: relu
dropout: 0.1
epochs: 40
patience: 2
batch_size: 2000
learning_rate: 0.001
anneal: false
weight_decay: 0.0
search:
  learning_rate: [0.0003, 0.001, 0.003]
  batch_size: [500, 2000, 8000]
  embedding: [10, 30, 50, 80]
  activation: [relu, elu, tanh]
  dropout: [0.0, 0.1, 0.3]
  patience: [1, 2, 4]
  layers: [[128], [256, 128], [256, 128, 64], [256, 128, 64, 32]]
