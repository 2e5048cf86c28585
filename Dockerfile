# Runs both commands, and serves as the image of --backend docker.
#
#   docker build --tag codeeval .
#   docker build --tag codeeval --build-arg LANGUAGES="cpp java" .
#   docker run --rm --user "$(id -u)" --volume "$PWD:/work" codeeval codeeval evaluate samples.jsonl
#   codeeval evaluate samples.jsonl --backend docker --image codeeval

ARG BASE_IMAGE=python:3.11-slim
FROM ${BASE_IMAGE}

# Such as [serve,languages].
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

# Such as "cpp java go". Their toolchains come from Debian, and their libraries lie under /opt.
ARG LANGUAGES=""
RUN [ -z "$LANGUAGES" ] || { \
    python3 -m codeeval._languages $LANGUAGES >/tmp/install \
    && apt-get update \
    && HOME=/opt DEBIAN_FRONTEND=noninteractive sh -e /tmp/install \
    && rm -rf /tmp/install /var/lib/apt/lists/*; }
USER 10001
