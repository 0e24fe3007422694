services:
  bocage:
    build: .
    image: bocage
    ports:
      # This machine only. Drop the address to let others in.
      - "127.0.0.1:${BOCAGE_PORT:-8000}:8000"
    environment:
      BOCAGE_GRAMMARS: /grammars
      BOCAGE_WORKERS: ${BOCAGE_WORKERS:-}
    volumes:
      # A grammar saved in this folder is published at once.
      - ./grammars:/grammars:ro
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Longer than the 20 seconds that running jobs are given to finish.
    stop_grace_period: 25s
    restart: unless-stopped
