# The default target holds Logbay and its engine. The target "portal" leaves out
# the engine's 570 MB, for use with a ClickHouse server.

FROM golang:1.26-bookworm AS source
WORKDIR /src
ENV CGO_ENABLED=0
COPY go.mod go.sum ./
RUN go mod download
COPY . .

FROM source AS build
ARG VERSION=dev
RUN make build VERSION="$VERSION"

FROM node:22-bookworm-slim AS node

FROM source AS engine
COPY --from=node /usr/local /opt/node
ENV PATH="$PATH:/opt/node/bin" XDG_CACHE_HOME=/cache
# This test uses Logbay's own download, which picks the platform and checks the hash,
# and then proves that the library answers a query on this base image.
RUN go test -count=1 ./internal/engine/enginetest && mv /cache/logbay/*/libchdb.so /libchdb.so

# The executable and the engine both need glibc.
FROM debian:bookworm-slim AS portal
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data logbay \
    && install -d -o logbay -g logbay -m 700 /data
COPY --from=build /src/bin/logbay /usr/local/bin/logbay
USER 10001:10001
ENV LOGBAY_DATA=/data LOGBAY_LISTEN=0.0.0.0:8080
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=1m \
    CMD curl --fail --silent --show-error --noproxy '*' "http://127.0.0.1:${LOGBAY_LISTEN##*:}/readyz"
ENTRYPOINT ["logbay"]
CMD ["serve"]

FROM portal
COPY --from=engine /libchdb.so /usr/local/bin/libchdb.so
