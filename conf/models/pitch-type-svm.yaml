class: pitches.classic:Svm
game_types: [regular]
features: original # or computed
standardize: true
epochs: 5
learning_rate: 1.0
penalty: 0.000001
search:
  features: [original, computed]
  standardize: [false, true]
  learning_rate: [0.1, 0.3, 1.0, 3.0]
  penalty: [0.0000001, 0.000001, 0.00001]
