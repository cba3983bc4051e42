#!/bin/sh
# Runs the vendors' own clients against a scripted model. Needs Linux, iproute2 and tmux.
set -eu

export CLIENTS_DIR="${CLIENTS_DIR:-$HOME/.cache/agent-bus-clients}"
if [ ! -e "$CLIENTS_DIR/node_modules/.bin/gemini" ]; then
  npm install --prefix "$CLIENTS_DIR" --no-audit --no-fund \
    @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0
fi

# Only loopback exists in the new network, and the daemons that a client leaves behind end with the new process tree.
exec unshare --map-root-user --net --pid --fork --kill-child --mount-proc \
  sh -c 'PATH="$PATH:/usr/sbin" ip link set lo up && npx vitest run --config test/clients/vitest.config.ts "$@"' sh "$@"
