# What `sportlake schedule` runs. Override any of it under `schedule:` in sportlake.yaml.
timezone: America/New_York

# For every job that does not set its own.
retries: 2
retry_minutes: 5
timeout_minutes: 240

# One job runs at a time; jobs due together run in this order. {date} is today in the time zone.
jobs:
  download:
    cron: "0 6 * * *"
    run: download register statsapi savant weather
  build:
    cron: "30 6 * * *"
    run: build
  check:
    cron: "45 6 * * *"
    run: check
    retries: 0
  train:
    cron: "0 7 * * mon"
    run: train win --out models/win
  predict:
    cron: "30 7 * * *"
    run: predict models/win --date {date} --out predictions/{date}.html
