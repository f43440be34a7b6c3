# A pair of prices past either limit is a slip in the file, and is set aside.
largest_margin: 0.10 # books take 2 to 5%
strongest_favourite: 0.87 # about -700; the shortest true price of 2010-2020 is near 0.82
