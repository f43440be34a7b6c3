# Defaults. Override them in ./sportlake.yaml or with SPORTLAKE_* variables.
lake: data/lake
raw: [data/raw]
master: local[*]
driver_memory: 2g
