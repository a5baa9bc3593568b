# Logbay with a ClickHouse server in place of the embedded engine.
#
#   echo "CLICKHOUSE_PASSWORD=$(openssl rand -hex 24)" >> .env
#   docker compose up --build     # prints the setup link
#
# The password becomes part of a URL, so keep it to letters and digits.
name: logbay

services:
  portal:
    build:
      context: .
      target: portal # has its own health check
    environment:
      LOGBAY_CLICKHOUSE: clickhouse://logbay:${CLICKHOUSE_PASSWORD:?put a password of letters and digits in .env}@clickhouse:9000/logbay
      LOGBAY_PUBLIC_URL: ${LOGBAY_PUBLIC_URL:-http://127.0.0.1:${PORTAL_PORT:-8080}}
      # Set both to make the administrator without the setup link.
      LOGBAY_ADMIN_EMAIL:
      LOGBAY_ADMIN_PASSWORD:
    ports:
      - 127.0.0.1:${PORTAL_PORT:-8080}:8080
    volumes:
      - portal:/data
    depends_on:
      clickhouse:
        condition: service_healthy
    stop_grace_period: 1m
    restart: unless-stopped

  clickhouse:
    image: clickhouse/clickhouse-server:26.7 # the same line as the embedded engine
    environment:
      CLICKHOUSE_DB: logbay
      CLICKHOUSE_USER: logbay
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?put a password of letters and digits in .env}
    volumes:
      - clickhouse:/var/lib/clickhouse
    ulimits:
      nofile: 262144
    healthcheck:
      # By host name, because a temporary server answers on loopback while the database is being made.
      test: [CMD-SHELL, 'clickhouse-client --host clickhouse --user logbay --password "$$CLICKHOUSE_PASSWORD" --database logbay --query "SELECT 1"']
      interval: 5s
      timeout: 5s
      retries: 6
      start_period: 1m
    stop_grace_period: 1m
    restart: unless-stopped

volumes:
  portal:
  clickhouse:
