class: pitches.classic:LogisticSag
game_types: [regular]
features: original # or computed
standardize: true
epochs: 20
search:
  features: [original, computed]
  standardize: [false, true]
  epochs: [10, 20, 50]
