FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
COPY web/whiteboards/no-mermaid web/whiteboards/no-mermaid
RUN npm ci --include=dev --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN ln -s /app/dist/agent-bus.js /usr/local/bin/agent-bus && install -d -o node -g node -m 700 /data

ENV NODE_ENV=production AGENT_BUS_DATA_DIR=/data HOST=0.0.0.0 PORT=43123
USER node
VOLUME /data
EXPOSE 43123
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["agent-bus"]
CMD ["serve"]
