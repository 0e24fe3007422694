# Replicas of Bocage behind nginx. See docs/operating.md.

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  # Longer than the notice and the drain together.
  stop_grace_period: 70s

services:
  bocage:
    <<: *confined
    build: .
    deploy:
      replicas: ${BOCAGE_REPLICAS:-2}
      resources:
        limits:
          memory: ${BOCAGE_MEMORY:-5g}
    environment:
      BOCAGE_GRAMMARS: /grammars
      # With no value here, a variable is passed on only if it is set. The usual slip is too, to be refused.
      BOCAGE_API_KEYS:
      BOCAGE_API_KEY:
      BOCAGE_CORS_ORIGINS: ${BOCAGE_CORS_ORIGINS:-}
      # The replicas share this machine's cores.
      BOCAGE_WORKERS: ${BOCAGE_WORKERS:-2}
      BOCAGE_MAX_WORKER_BYTES: ${BOCAGE_MAX_WORKER_BYTES:-1073741824}
      # As long as a job may take, so that stopping a replica cuts none short.
      BOCAGE_DRAIN_SECONDS: 60
    tmpfs: ["/tmp:size=128m,mode=1777"]
    volumes:
      # A grammar saved in this folder is published at once.
      - ./grammars:/grammars:ro

  nginx:
    <<: *confined
    image: nginx:1.28-alpine
    user: "101:101"
    entrypoint: [nginx, -p, /tmp, -e, stderr, -c, /etc/nginx/nginx.conf]
    depends_on:
      bocage:
        condition: service_healthy
    ports:
      # This machine only. Drop the address to let others in.
      - "127.0.0.1:${BOCAGE_PORT:-8000}:8080"
    tmpfs: ["/tmp:size=1g,mode=1777"]
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
