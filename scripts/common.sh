# Shared by the other scripts: moves to the project's root, and installs what is missing.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Programs that Debian lacks, or has only in old versions, are kept here.
TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/nyllvm-lsp/tools"

say() {
    printf '==> %s\n' "$*"
}

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# need_packages WHY PACKAGE...
need_packages() {
    local why=$1 package missing=() as_root=()
    shift
    if ! command -v apt-get > /dev/null; then
        say "This is not Debian or Ubuntu, so install the equivalents of these yourself: $*"
        return
    fi
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0
    say "Installing $why with apt-get: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" > /dev/null ||
        fail "apt-get could not install ${missing[*]}. Debian 12 and Ubuntu 24.04 are the oldest releases with LLVM 19."
}

need_llvm() {
    command -v cargo > /dev/null || fail "cargo is not on PATH; install Rust with rustup first"
    [[ -n ${LLVM_SYS_191_PREFIX:-} ]] || need_packages "LLVM 19" llvm-19-dev clang-19 libzstd-dev zlib1g-dev g++
}

need_extension_modules() {
    command -v npm > /dev/null || need_packages "Node.js" nodejs npm
    npm --prefix editors/vscode ci --no-audit --no-fund --loglevel error
}

# need_conda_tool PACKAGE PROGRAM. The tests that use the program say so when they have to skip.
need_conda_tool() {
    [[ -x $TOOLS/$1/bin/$2 ]] && return
    command -v micromamba > /dev/null || return 0
    say "Installing $1 from conda-forge into $TOOLS/$1"
    micromamba create -y -q -p "$TOOLS/$1" -c conda-forge "$1" || say "$1 could not be installed"
}
