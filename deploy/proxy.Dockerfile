# Caddy's own image runs as root.
FROM caddy:2-alpine
RUN install -d -o nobody -m 700 /var/lib/caddy
COPY --chmod=644 Caddyfile /etc/caddy/Caddyfile
ENV XDG_DATA_HOME=/var/lib/caddy XDG_CONFIG_HOME=/var/lib/caddy
USER nobody
