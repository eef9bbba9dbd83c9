# Shared by the scripts in this folder.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PATH=$root/.tools/bin:$PATH
OVERPRINT=${OVERPRINT:-${CARGO_TARGET_DIR:-$root/target}/debug/overprint}

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# await COMMAND...: repeats COMMAND until it succeeds, for up to three minutes.
await() {
  local deadline=$((SECONDS + 180))
  until "$@" >/dev/null 2>&1; do
    if ((SECONDS > deadline)); then
      tail -n 20 "$CLUSTER_DIR"/*.log >&2
      die "gave up waiting for: $*"
    fi
    sleep 0.2
  done
}

# start NAME COMMAND...: runs COMMAND in the background until the throwaway cluster stops.
start() {
  local name=$1
  shift
  printf '%q ' exec "$@" >"$CLUSTER_DIR/$name.command"
  "$@" </dev/null >>"$CLUSTER_DIR/$name.log" 2>&1 &
  echo $! >"$CLUSTER_DIR/$name.pid"
  disown
}

# Guards the scripts that write to whichever cluster KUBECONFIG names.
require_throwaway_cluster() {
  [[ ${CLUSTER_DIR:-} && ${KUBECONFIG:-} == "$CLUSTER_DIR/kubeconfig" ]] ||
    die "this writes to a cluster, so run it as: hack/cluster run $0"
}

# Runs the local build of the controller as the chart's service account.
start_controller() {
  start controller env KUBECONFIG="$CLUSTER_DIR/controller.kubeconfig" "$OVERPRINT" controller
}
