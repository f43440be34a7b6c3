class: rushing.empirical:Empirical
rivals: []
