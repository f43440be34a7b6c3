# `win` with no price as an input or as a target.
extends: win
use_prices: false
