# From the root of an unpacked distribution: docker compose -f deploy/compose.yaml up -d
name: backhaul

services:
  backhaul:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: backhaul
    pull_policy: build
    restart: unless-stopped
    stop_grace_period: 60s
    ports:
      - 127.0.0.1:8470:8470
    # Each is passed on if it is set where Compose runs.
    environment:
      - BACKHAUL_ADMIN_TOKEN
      - BACKHAUL_STORE_URL
      - BACKHAUL_SECRET_KEY
      - BACKHAUL_PUBLIC_URL
    volumes:
      - home:/var/lib/backhaul
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  home:
