# A Spark master, two workers and a driver that share ./data. See docs/operations.md.
x-node: &node
  build: .
  user: "${HOST_USER:-1000:1000}"
  init: true
  volumes:
    - ./data:/project/data
    - home:/home/sportlake

x-driver: &driver
  <<: *node
  depends_on: [worker]
  working_dir: /project/data
  environment:
    SPORTLAKE_MASTER: spark://master:7077
    SPORTLAKE_RAW: /project/data/raw
    SPORTLAKE_LAKE: /project/data/lake

services:
  master:
    <<: *node
    hostname: master
    command: spark-class org.apache.spark.deploy.master.Master --host master --port 7077
    ports:
      - 127.0.0.1:8080:8080

  worker:
    <<: *node
    depends_on: [master]
    command: >-
      spark-class org.apache.spark.deploy.worker.Worker spark://master:7077
      --cores 1 --memory 2g --work-dir /tmp/spark
    deploy:
      replicas: 2

  sportlake:
    <<: *driver
    profiles: [command]
    entrypoint: sportlake
    command: --help

  scheduler:
    <<: *driver
    profiles: [scheduled]
    command: sportlake schedule
    restart: unless-stopped
    stop_grace_period: 2m

volumes:
  home:
