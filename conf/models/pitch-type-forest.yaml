class: pitches.classic:Forest
game_types: [regular]
features: original # or computed
standardize: true
trees: 30
tree_pitches: 60000 # drawn for each tree
leaf_pitches: 10
search:
  features: [original, computed]
  standardize: [false, true]
  leaf_pitches: [3, 10, 30]
