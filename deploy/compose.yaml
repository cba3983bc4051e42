# agent-bus with PostgreSQL. Settings go in .env, beside this file: see docs/hosting.md.
name: agent-bus

services:
  bus:
    build: ..
    restart: unless-stopped
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ports:
      - 127.0.0.1:43123:43123
    env_file: .env
    environment:
      # The password travels apart from the URL, where some of its characters would need escaping.
      DATABASE_URL: postgres://agent_bus@postgres/agent_bus
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    volumes:
      # The sealing key and stored files.
      - data:/data
    tmpfs: [/tmp]
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: agent_bus
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while the image sets itself up, a passing server answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, agent_bus]
      interval: 3s
      retries: 20

volumes:
  data:
  postgres:
