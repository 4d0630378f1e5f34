# shellcheck shell=bash
# Installs what scripts/test and scripts/bench need. They source it from the repository's root.

as_root() {
  if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

# Installs those of scripts/debian-packages.txt that are missing. A package that only provides a command which is
# already on the PATH, such as a Node.js from elsewhere, is left out.
install_system_packages() {
  local package command missing=()
  if ! command -v apt-get >/dev/null; then
    if [[ $(uname) == Linux ]]; then
      echo "There is no apt-get here. Install your system's equivalents of scripts/debian-packages.txt." >&2
    fi
    return
  fi
  while read -r package command; do
    if [[ -n $command ]] && command -v "$command" >/dev/null; then continue; fi
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done < <(sed -e 's/#.*//' -e '/^[[:space:]]*$/d' scripts/debian-packages.txt)
  if ((${#missing[@]})); then
    as_root apt-get update
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get -o DPkg::Lock::Timeout=600 install -y --no-install-recommends "${missing[@]}"
  fi
}

# make_venv NAME: keeps target/NAME-venv in step with scripts/NAME-requirements.txt.
make_venv() {
  local venv=target/$1-venv requirements=scripts/$1-requirements.txt
  if cmp -s "$requirements" "$venv/requirements.txt" && "$venv/bin/python" -c '' 2>/dev/null; then return; fi
  if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "Python 3.11 or later is needed as python3. On a Mac: brew install python" >&2
    return 1
  fi
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$requirements"
  cp "$requirements" "$venv/requirements.txt"
}
