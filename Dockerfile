# Any Debian or Ubuntu image that has Python 3.11 to 3.13, with venv, will do. Name it by its digest to pin it.
ARG BASE_IMAGE=python:3.13-slim

# hadolint ignore=DL3006
FROM ${BASE_IMAGE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source

# The dependencies come first, so that a change to the code does not install them again.
COPY requirements.txt deploy/requirements-build.txt ./
RUN python3 -m venv /opt/bocage \
    && /opt/bocage/bin/pip install --require-hashes --only-binary :all: -r requirements.txt \
    && python3 -m venv /opt/builder \
    && /opt/builder/bin/pip install --require-hashes --only-binary :all: -r requirements-build.txt

COPY pyproject.toml README.md LICENSE ./
COPY service service
COPY grammars grammars
RUN /opt/builder/bin/hatchling build --target wheel \
    && /opt/bocage/bin/pip install --no-deps --no-index dist/*.whl

# The kernels are compiled here for any CPU of this architecture, so that no container has to at its start.
ENV BOCAGE_KERNEL_CACHE=/opt/bocage/kernels NUMBA_CPU_NAME=generic
RUN /opt/bocage/bin/python -c "from bocage.jobs.table import warm_up; warm_up()" \
    && chmod -R a+rX /opt/bocage/kernels

# hadolint ignore=DL3006
FROM ${BASE_IMAGE}
# The official images ship the standard library with no bytecode, and a read-only root could never keep any.
RUN useradd --uid 10001 --no-create-home --home-dir /nonexistent --shell /usr/sbin/nologin bocage \
    && python3 -c "import compileall, re, sysconfig; compileall.compile_dir(sysconfig.get_path('stdlib'), rx=re.compile('/tests?/'), quiet=2)"
COPY --from=build /opt/bocage /opt/bocage
ENV PATH=/opt/bocage/bin:$PATH BOCAGE_HOST=0.0.0.0 BOCAGE_PORT=8000
ENV BOCAGE_KERNEL_CACHE=/opt/bocage/kernels NUMBA_CPU_NAME=generic
USER 10001:10001
# The one folder that must be writable: numba will not read its cache from a read-only one, so it is copied here.
WORKDIR /tmp
EXPOSE 8000

HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-IS", "-c", "import http.client, os, sys; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['BOCAGE_PORT'])); c.request('HEAD', '/readyz'); sys.exit(c.getresponse().status != 200)"]

ENTRYPOINT ["bocage"]
CMD ["serve"]
