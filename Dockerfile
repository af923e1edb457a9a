# docker build --tag acrostream:0.1.0 .
# docker build --tag acrostream:0.1.0-cuda --build-arg TORCH=cuda .
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
# `cpu`, or `cuda` for the build that brings NVIDIA's libraries with it.
ARG TORCH=cpu
ENV UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1 VIRTUAL_ENV=/opt/acrostream
RUN pip install --no-cache-dir uv==0.13.15 && python -m venv --without-pip /opt/acrostream
WORKDIR /source
# As a constraint, the lock file sets every version but leaves out the development tools.
COPY pyproject.toml requirements.lock ./
RUN case "${TORCH}" in \
        cpu) export UV_TORCH_BACKEND=cpu ;; \
        cuda) ;; \
        *) echo "TORCH must be cpu or cuda" >&2; exit 2 ;; \
    esac \
    && uv pip install --requirement pyproject.toml --constraint requirements.lock
COPY . .
RUN uv pip install --no-deps .

FROM ${BASE}
# As process 1, a command with no signal handler would ignore SIGTERM.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home acrostream \
    && install --directory --owner acrostream --group acrostream \
        /opt/models /secrets/api /secrets/grafana /secrets/redis
COPY --from=build /opt/acrostream /opt/acrostream
ENV PATH=/opt/acrostream/bin:${PATH} \
    PYTHONUNBUFFERED=1 \
    ACROSTREAM_CACHE=/home/acrostream/cache \
    HF_HOME=/opt/models \
    NUMBA_CACHE_DIR=/home/acrostream/compiled
USER 10001:10001
WORKDIR /home/acrostream
COPY --chown=10001:10001 cli/samples samples
# Fetch the sentence embedding model and compile the inner loops now, so that no start has to.
RUN acrostream expand samples/documents.jsonl --corpus samples/corpus.jsonl > /dev/null \
    && acrostream screen samples/customers.jsonl --watchlist samples/watchlist.jsonl > /dev/null
# GKE mounts the driver here, and leaves it to the image to find it. NVIDIA's toolkit mounts the
# CUDA library only for a container that asks for `compute`.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64 NVIDIA_DRIVER_CAPABILITIES=compute,utility
ENV HF_HUB_OFFLINE=1 ACROSTREAM_HOST=0.0.0.0
EXPOSE 8000 9464
ENTRYPOINT ["tini", "--"]
CMD ["acrostream", "worker"]
