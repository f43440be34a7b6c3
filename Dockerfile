FROM python:3.11-slim-bookworm
# Hadoop needs its user id to have a name; libnss-unknown gives one to the host's.
RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jre-headless procps libnss-unknown \
    && rm -rf /var/lib/apt/lists/*
COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src
RUN mkdir -m 1777 /home/sportlake /project
ENV HOME=/home/sportlake \
    JAVA_TOOL_OPTIONS=-Duser.home=/home/sportlake \
    SPARK_HOME=/usr/local/lib/python3.11/site-packages/pyspark
WORKDIR /project
CMD ["sportlake", "--help"]
