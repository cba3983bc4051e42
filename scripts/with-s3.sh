#!/usr/bin/env bash
# Runs a command with TEST_S3_URL set to a bucket of a throwaway SeaweedFS: scripts/with-s3.sh npm test
set -euo pipefail

folder="$(mktemp -d)"
server=
trap '[ -z "$server" ] || kill -KILL "$server" 2>/dev/null || true; rm -rf "$folder"' EXIT

if ! weed="$(command -v weed)"; then
  if ! command -v micromamba >/dev/null; then
    echo "The S3 tests need SeaweedFS. Put its program, weed, on PATH, or install micromamba, which fetches it from conda-forge." >&2
    exit 1
  fi
  micromamba create --yes --quiet --prefix "$folder/seaweedfs" --channel conda-forge seaweedfs=4.18 >/dev/null
  weed="$folder/seaweedfs/bin/weed"
fi

# Each of its four parts listens for HTTP and for gRPC.
read -r -a ports <<<"$(node -e '
  const servers = Array.from({ length: 8 }, () => net.createServer().listen(0, "127.0.0.1"));
  Promise.all(servers.map((server) => events.once(server, "listening"))).then(() => {
    console.log(servers.map((server) => server.address().port).join(" "));
    for (const server of servers) server.close();
  });')"

export TEST_S3_URL="http://127.0.0.1:${ports[6]}/files" TEST_S3_KEY=test TEST_S3_SECRET=a-secret-for-tests
AWS_ACCESS_KEY_ID="$TEST_S3_KEY" AWS_SECRET_ACCESS_KEY="$TEST_S3_SECRET" "$weed" server -dir="$folder" \
  -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=256 -volume.max=32 \
  -master.port="${ports[0]}" -master.port.grpc="${ports[1]}" -volume.port="${ports[2]}" -volume.port.grpc="${ports[3]}" \
  -filer.port="${ports[4]}" -filer.port.grpc="${ports[5]}" -filer.localSocket="$folder/filer.sock" \
  -s3 -s3.port="${ports[6]}" -s3.port.grpc="${ports[7]}" -s3.port.iceberg=0 -s3.localSocket="$folder/s3.sock" \
  >"$folder/log" 2>&1 &
server=$!
disown

# It is ready once it has made the bucket and stored something in it.
node --input-type=module -e '
  import { setTimeout as sleep } from "node:timers/promises";
  import { AwsClient } from "aws4fetch";
  const { TEST_S3_URL: url, TEST_S3_KEY: accessKeyId, TEST_S3_SECRET: secretAccessKey } = process.env;
  const client = new AwsClient({ accessKeyId, secretAccessKey, service: "s3", retries: 0 });
  const put = (path, body) => client.fetch(url + path, { method: "PUT", body }).then(({ ok }) => ok, () => false);
  for (let tries = 0; tries < 400; tries++, await sleep(300)) {
    await put("");
    if (await put("/ready", "yes")) process.exit(0);
  }
  process.exit(1);' || { echo "SeaweedFS did not start:" >&2; tail -20 "$folder/log" >&2; exit 1; }

"$@"
