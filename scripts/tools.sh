# Sourced from the project's root. Finds uv and Python, or puts them into .tools.
# shellcheck shell=bash

export PATH="$PATH:$PWD/.tools/uv/bin"
export UV_PYTHON_INSTALL_DIR="${UV_PYTHON_INSTALL_DIR:-$PWD/.tools/pythons}"

from_conda_forge() {
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@" >&2
}

need_uv() {
  if command -v uv >/dev/null; then
    return
  elif python3 -m pip --version >/dev/null 2>&1; then
    python3 -m pip install --quiet --target .tools/uv uv
  elif command -v micromamba >/dev/null; then
    from_conda_forge "$PWD/.tools/uv" uv
  else
    echo "Install one of uv, Python 3 with pip, or micromamba, and run this again." >&2
    return 1
  fi
}

# Prints the path of a Python. Arguments: its minor version, and the oldest release that will do.
python_for() {
  local own="$PWD/.tools/python-$1" wanted=">=$2,==$1.*"
  if [[ -x $own/bin/python ]]; then
    echo "$own/bin/python"
  elif uv python find --no-project --system "$wanted" 2>/dev/null; then
    return
  elif command -v micromamba >/dev/null; then
    from_conda_forge "$own" "python=$1" && echo "$own/bin/python"
  else
    uv python install --no-bin "$1" >&2 && uv python find --no-project --system "$wanted"
  fi
}
