class: pitches.networks:PitchType
game_types: [regular]
valid_share: 0.05
embedding: 16
memory: 32 # the GRU's width
layers: [128]
option_layers: [64, 32]
activation: silu
dropout: 0.1
epochs: 8
patience: 8
batch_size: 1024
learning_rate: 0.004
anneal: true
weight_decay: 0.2
search:
  learning_rate: [0.002, 0.004, 0.008]
  embedding: [8, 16, 32]
  layers: [[96], [128], [192, 96]]
  option_layers: [[48, 24], [64, 32], [96, 48]]
  epochs: [4, 8, 12]
  weight_decay: [0.1, 0.2, 0.4]
  dropout: [0.0, 0.05, 0.1, 0.2]
