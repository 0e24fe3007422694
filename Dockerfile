# Any Debian or Ubuntu image that has Python 3.11 to 3.13, with venv, will do.
ARG BASE_IMAGE=python:3.13-slim

# hadolint ignore=DL3006
FROM ${BASE_IMAGE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source

# The dependencies come first, so that a change to the code does not install them again.
COPY requirements.txt ./
RUN python3 -m venv /opt/bocage \
    && /opt/bocage/bin/pip install --require-hashes --only-binary :all: -r requirements.txt

COPY pyproject.toml README.md LICENSE ./
COPY service service
COPY grammars grammars
RUN /opt/bocage/bin/pip install --no-deps .

# The kernels are compiled here for any CPU of this architecture, so that no container has to at its start.
ENV BOCAGE_KERNEL_CACHE=/opt/bocage/kernels NUMBA_CPU_NAME=generic
RUN /opt/bocage/bin/python -c "from bocage.jobs.table import JOBS; [job.warm_up() for job in JOBS]" \
    && chmod -R a+rX /opt/bocage/kernels

# hadolint ignore=DL3006
FROM ${BASE_IMAGE}
RUN useradd --uid 10001 --create-home bocage
COPY --from=build /opt/bocage /opt/bocage
ENV PATH=/opt/bocage/bin:$PATH BOCAGE_HOST=0.0.0.0 BOCAGE_PORT=8000
ENV BOCAGE_KERNEL_CACHE=/opt/bocage/kernels NUMBA_CPU_NAME=generic
USER 10001
WORKDIR /home/bocage
EXPOSE 8000

HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['BOCAGE_PORT'])); c.request('HEAD', '/healthz'); exit(c.getresponse().status != 200)"]

ENTRYPOINT ["bocage"]
CMD ["serve"]
