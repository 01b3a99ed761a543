# shellcheck shell=bash
# The set-up that scripts/demo and scripts/test share. Each step says what it installs, and does
# nothing if that is there already. Source this from the root of the repository.

RUST_VERSION=1.95
BUILD_PACKAGES=(build-essential ca-certificates clang curl libclang-dev libopencv-dev libssl-dev pkg-config)
# The virtual phone draws with these fonts, and Tesseract reads the scripts that the text model lacks.
RUN_PACKAGES=(fonts-inter fonts-roboto tesseract-ocr tesseract-ocr-chi-sim tesseract-ocr-eng tesseract-ocr-rus)
BROWSERS=(chromium-headless-shell chrome-headless-shell chromium /snap/bin/chromium chromium-browser google-chrome)

TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export TAPRIG=$TARGET_DIR/debug/taprig
export ORT_DISABLE_TELEMETRY=1

say() {
    echo "==> $*" >&2
}

fail() {
    echo "error: $*" >&2
    exit 2
}

has() {
    command -v "$1" >/dev/null
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif has sudo; then
        sudo "$@"
    else
        fail "there is no sudo. Run this as root, and then try again: $*"
    fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 -qq -y "$@" >&2
}

refresh_package_lists() {
    [[ -z ${lists_refreshed:-} ]] || return 0
    lists_refreshed=1
    # One dead third-party source fails the whole update, though what we need may be listed.
    apt_get update || say "Not every package list could be refreshed; trying with those that there are"
}

install_packages() {
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    say "Installing with apt: ${missing[*]}"
    refresh_package_lists
    apt_get install --no-install-recommends "${missing[@]}"
}

rust_is_recent() {
    local version
    version=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) || return 1
    has cargo && dpkg --compare-versions "$version" ge "$RUST_VERSION"
}

install_rust() {
    rust_is_recent && return
    export PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    rust_is_recent && return
    if has rustup; then
        # The user's default toolchain stays as it is.
        export RUSTUP_TOOLCHAIN=$RUST_VERSION
        say "Your default Rust is older than $RUST_VERSION: using that version, which rustup installs if need be"
        rustup toolchain list | grep -q "^$RUST_VERSION" || rustup toolchain install "$RUST_VERSION" --profile minimal >&2
    else
        say "Installing Rust $RUST_VERSION with rustup, in ${CARGO_HOME:-~/.cargo}"
        curl --proto '=https' --tlsv1.2 -fsSL https://sh.rustup.rs |
            sh -s -- -y --no-modify-path --profile minimal --default-toolchain "$RUST_VERSION" >&2
    fi
}

# Names a browser for taprig. Each is tried, because Ubuntu's may be a stub with no snap behind it.
choose_browser() {
    local browser
    for browser in "${BROWSERS[@]}"; do
        timeout 60 "$browser" --version >/dev/null 2>&1 || continue
        TAPRIG_CHROMIUM=$(command -v "$browser")
        export TAPRIG_CHROMIUM
        return 0
    done
    return 1
}

apt_offers() {
    [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]
}

install_browser() {
    [[ -n ${TAPRIG_CHROMIUM:-} ]] && return
    choose_browser && return
    refresh_package_lists
    if apt_offers chromium-headless-shell; then
        install_packages chromium-headless-shell
    elif apt_offers chromium; then
        install_packages chromium
    elif has snap && [[ -S /run/snapd.socket ]]; then
        say "Installing Chromium as a snap, which is how Ubuntu ships it"
        as_root snap install chromium >&2
    elif [[ $(dpkg --print-architecture) == amd64 ]]; then
        install_google_chrome
    else
        fail "this system offers no Chromium. Install one, and name it in TAPRIG_CHROMIUM."
    fi
    choose_browser || fail "the browser that was installed does not start. Name one that does in TAPRIG_CHROMIUM."
}

install_google_chrome() {
    local package=google-chrome-stable_current_amd64.deb
    say "Installing Google Chrome from dl.google.com: Ubuntu's Chromium is a snap, and snaps do not run here"
    curl --proto '=https' -fL --create-dirs -o "$TARGET_DIR/$package" "https://dl.google.com/linux/direct/$package"
    apt_get install --no-install-recommends "$TARGET_DIR/$package"
    rm "$TARGET_DIR/$package"
}

# Sets CARGO_FLAGS for every build. The opencv crate takes OpenCV 5 where pkg-config knows both.
choose_cargo_flags() {
    CARGO_FLAGS=(--locked)
    if pkg-config --exists opencv5; then
        CARGO_FLAGS+=(--features calibration/opencv5)
    fi
}

# Everything that building and running taprig needs, and any further apt packages that are named.
set_up_machine() {
    has apt-get || fail "this script knows Debian and Ubuntu. Elsewhere, install Rust $RUST_VERSION, Chromium" \
        "and the like of: ${BUILD_PACKAGES[*]} ${RUN_PACKAGES[*]}. Then: cargo run -- setup && cargo run -- demo"
    install_packages "${BUILD_PACKAGES[@]}" "${RUN_PACKAGES[@]}" "$@"
    install_browser
    install_rust
    choose_cargo_flags
}
