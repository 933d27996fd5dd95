# Two nodes behind a proxy with TLS. docs/deploying.md says what goes in .env.

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local }

x-node: &node
  <<: *service
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  stop_grace_period: 20s
  environment:
    TAKUROKU_DOMAIN: ${TAKUROKU_DOMAIN:?the name by which people reach the server}
    TAKUROKU_SECRET: ${TAKUROKU_SECRET:?a long random text, which signs the logs}
    TAKUROKU_HOST_KEY: ${TAKUROKU_HOST_KEY:?a long random text, which creates tables}
    PGPASSWORD: ${POSTGRES_PASSWORD:?a long random text}
    TAKUROKU_DATABASE: postgresql://takuroku@postgres:5432/takuroku
    TAKUROKU_REDIS: redis://redis:6379
    # Docker chooses the proxy's address from these, and nothing from outside can reach a node.
    TAKUROKU_PROXY: 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16
    TAKUROKU_OPEN: ${TAKUROKU_OPEN:-false}
    TAKUROKU_WORKERS: ${TAKUROKU_WORKERS:-1}
    TAKUROKU_LIMIT: ${TAKUROKU_LIMIT:-}
    TAKUROKU_METRICS_KEY: ${TAKUROKU_METRICS_KEY:-}
  # Nodes note here that they have served the database, so that they notice if its volume is lost.
  volumes: ["nodes:/data"]
  networks: [front, back]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
  healthcheck:
    test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8600); c.request('GET', '/readyz'); assert c.getresponse().status == 200"]
    interval: 5s
    timeout: 5s
    start_period: 60s

services:
  proxy:
    <<: *service
    build: { context: deploy, dockerfile: proxy.Dockerfile }
    # Caddy's program file asks for this capability, and does not start where it is dropped.
    cap_add: [NET_BIND_SERVICE]
    sysctls: { net.ipv4.ip_unprivileged_port_start: 0 }
    read_only: true
    environment:
      TAKUROKU_DOMAIN: ${TAKUROKU_DOMAIN:?the name by which people reach the server}
      TAKUROKU_NODES: node-1:8600 node-2:8600
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/var/lib/caddy"]
    networks: [outside, front]
    depends_on:
      node-1: { condition: service_healthy }
      node-2: { condition: service_healthy }
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 10s

  node-1: *node
  node-2: *node

  postgres:
    <<: *service
    image: postgres:17
    user: postgres
    shm_size: 256m
    stop_grace_period: 60s
    environment:
      POSTGRES_USER: takuroku
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?a long random text}
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [back]
    healthcheck:
      # Over TCP, since the server that first sets the database up listens only on a socket file.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, takuroku]
      interval: 5s
      start_period: 60s

  redis:
    <<: *service
    image: redis:8
    user: redis
    # It only passes news along, so it has nothing to save.
    command: [redis-server, --save, ""]
    read_only: true
    networks: [back]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 10s

networks:
  # Without IPv6 here, Docker relays IPv6 visitors from its own address, and they would share one address's limits.
  outside: { enable_ipv6: true }
  front: { internal: true }
  back: { internal: true }

volumes:
  certificates:
  database:
  nodes:
