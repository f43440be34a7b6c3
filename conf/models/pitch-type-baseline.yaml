class: pitches.baselines:Dirichlet
game_types: [regular]
alpha: 3.0 # pitches' worth of the league's mix
search:
  alpha: [1.0, 3.0, 10.0, 30.0, 100.0]
