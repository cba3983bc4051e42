# From the repository's root: docker build -f docker/worker-office.Dockerfile -t agent-bus-worker-office .
FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
COPY web/whiteboards/no-mermaid web/whiteboards/no-mermaid
RUN npm ci --include=dev --ignore-scripts
COPY . .
RUN npm run build

FROM node:24-bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends bubblewrap \
    libreoffice-writer libreoffice-calc libreoffice-impress \
    fonts-liberation fonts-crosextra-carlito fonts-crosextra-caladea fonts-noto-core fonts-noto-cjk \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /app/package.json /app/
COPY --from=build /app/dist /app/dist
USER node
ENTRYPOINT ["node", "/app/dist/agent-bus.js", "worker", "office"]
