# Runs both commands, and serves as the image of --backend docker.
#
#   docker build --tag codeeval .
#   docker run --rm --user "$(id -u)" --volume "$PWD:/work" codeeval codeeval evaluate samples.jsonl
#   codeeval evaluate samples.jsonl --backend docker --image codeeval

ARG BASE_IMAGE=python:3.11-slim
FROM ${BASE_IMAGE}

# Such as [serve].
ARG EXTRAS=""

COPY . /source
RUN python3 -m venv /opt/codeeval \
    && /opt/codeeval/bin/pip install --no-cache-dir "/source${EXTRAS}" \
    && rm -rf /source \
    && useradd --uid 10001 --no-create-home --home-dir /tmp codeeval \
    && install --directory --owner codeeval /work

ENV PATH=/opt/codeeval/bin:$PATH HOME=/tmp
USER 10001
WORKDIR /work
CMD ["codeeval", "--help"]
