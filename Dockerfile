# Runs both commands, and serves as the image of --backend docker.
#
#   docker build --tag codeeval .
#   docker run --rm --user "$(id -u)" --volume "$PWD:/work" codeeval codeeval evaluate samples.jsonl
#   codeeval evaluate samples.jsonl --backend docker --image codeeval

ARG BASE_IMAGE=python:3.11-slim
FROM ${BASE_IMAGE}

# Such as [serve].
ARG EXTRAS=""
ENV PATH=/opt/codeeval/bin:$PATH HOME=/tmp
WORKDIR /work
CMD ["codeeval", "--help"]

COPY . /source
RUN python3 -m venv /opt/codeeval \
    && pip install --no-cache-dir "/source${EXTRAS}" \
    && rm -rf /source \
    && useradd --uid 10001 --no-create-home --home-dir /tmp codeeval \
    && chown codeeval /work
USER 10001
