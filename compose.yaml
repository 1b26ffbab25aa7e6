# Put MONITOR_PASSWORD=... in a file named .env beside this one, then run `docker compose up -d`.
# For PostgreSQL and workers, add POSTGRES_PASSWORD=... and COMPOSE_PROFILES=cluster to that file.
x-monitor: &monitor
  build:
    context: .
    args:
      CHROMIUM: ${CHROMIUM:-}
  restart: unless-stopped
  env_file: .env
  environment:
    MONITOR_PASSWORD: ${MONITOR_PASSWORD:?put MONITOR_PASSWORD=... in .env}
    MONITOR_DATABASE: ${POSTGRES_PASSWORD:+postgresql://monitor@postgres/monitor}
    MONITOR_BROKER: ${POSTGRES_PASSWORD:+redis://redis/0}
    PGPASSWORD: ${POSTGRES_PASSWORD:-}
  volumes:
    - data:/data
  depends_on:
    postgres: { condition: service_healthy, required: false }
    redis: { condition: service_started, required: false }

services:
  monitor:
    <<: *monitor
    ports:
      - 127.0.0.1:8150:8150

  worker:
    <<: *monitor
    profiles: [cluster]
    command: [worker]
    healthcheck: { disable: true }
    deploy: { replicas: 2 }

  postgres:
    image: postgres:15
    profiles: [cluster]
    restart: unless-stopped
    environment:
      POSTGRES_USER: monitor
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, monitor]
      interval: 5s

  redis:
    image: redis:7
    profiles: [cluster]
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
