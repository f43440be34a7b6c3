class: pitches.baselines:GaussianMixtures
game_types: [regular]
components: 1 # of his own, and as many of the league's
alpha: 25.0 # pitches' worth of the league's mixture
search:
  components: [1, 2, 3]
  alpha: [10.0, 25.0, 50.0, 100.0, 200.0]
