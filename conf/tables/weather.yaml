station_within_km: 50 # a park with no reporting station this near gets nulls
