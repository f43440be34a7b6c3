class: pitches.networks:PitchLocation
game_types: [regular]
valid_share: 0.05
components: 5
embedding: 16
memory: 24 # the GRU's width
layers: [192, 96]
activation: silu
dropout: 0.05
epochs: 8
patience: 8
batch_size: 1024
learning_rate: 0.004
anneal: true
weight_decay: 0.2
search:
  learning_rate: [0.002, 0.004, 0.008]
  components: [3, 5, 8]
  embedding: [8, 16, 32]
  layers: [[96], [128, 96], [192, 96]]
  epochs: [4, 8, 12]
  weight_decay: [0.1, 0.2, 0.4]
  dropout: [0.0, 0.05, 0.1, 0.2]
