# shellcheck shell=bash
# Finds what is missing, and installs it where there is apt.
#
# Each line of a list is a Debian and Ubuntu package, then how to tell that it, or something as
# good, is here. A package marked with ? is one that some releases lack.

# shellcheck disable=SC2034
BUILD_PACKAGES='
gcc                   command cc
libc6-dev             header stdio.h
make                  command make
autoconf              command autoreconf
automake              command automake
pkg-config            command pkg-config
libsqlite3-dev        library sqlite3
libzstd-dev           library libzstd
libxxhash-dev         library libxxhash
libjansson-dev        library jansson
libmpfr-dev           library mpfr
libdw-dev             library libdw
uthash-dev            header uthash.h
libclang-dev          libclang
opencl-headers        header CL/cl_icd.h
ocl-icd-opencl-dev    library OpenCL
pocl-opencl-icd       file /etc/OpenCL/vendors/*pocl*.icd
oclgrind?             command oclgrind
'

# Other versions of clang-format and clang-tidy have other opinions.
# shellcheck disable=SC2034
TEST_PACKAGES='
libcmocka-dev         library cmocka
python3-pytest        module pytest
python3-pytest-xdist  module xdist
python3-numpy         module numpy
python3-pyopencl      module pyopencl
flake8                module flake8
shellcheck            command shellcheck
openmpi-bin?          command mpirun.openmpi
strace                command strace
mesa-opencl-icd?      file /etc/OpenCL/vendors/rusticl.icd
groff-base            command groff
clang-format-14?      command clang-format-14
clang-tidy-14?        command clang-tidy-14
'

# shellcheck disable=SC2034
BROWSER_PACKAGES='
chromium?             command chromium
'

# The first python3 on the path may be a private one that does not see the system's modules.
if [ -z "${PYTHON:-}" ]; then
	PYTHON=python3
	[ ! -x /usr/bin/apt-get ] || PYTHON=/usr/bin/python3
fi
export PYTHON

has_command() { command -v "$1"; }
has_header() { cc -E -include "$1" -x c /dev/null; }
has_library() { pkg-config --exists "$1"; }
has_module() { "$PYTHON" -c "import $1"; }
has_file() { compgen -G "$1"; }
has_libclang() {
	{ has_header clang-c/Index.h || has_file '/usr/lib/llvm-*/include/clang-c/Index.h'; } &&
		{ has_file '/usr/lib/llvm-*/lib/libclang.so*' || has_file '/usr/lib*/libclang.so*'; }
}

# Sets `required` and `optional` to the missing packages of some lists.
find_missing() {
	local package kind operand
	required=() optional=()
	while read -r package kind operand; do
		if [ -z "$package" ] || "has_$kind" "$operand" </dev/null >/dev/null 2>&1; then
			continue
		elif [[ $package == *\? ]]; then
			optional+=("${package%\?}")
		else
			required+=("$package")
		fi
	done <<<"$*"
}

# Sets `wanted` to the missing packages, less the optional ones that apt does not offer.
choose_wanted() {
	local package
	wanted=("${required[@]}")
	for package in "${optional[@]}"; do
		if ! has_file '/var/lib/apt/lists/*_Packages*' >/dev/null ||
			[[ $(LC_ALL=C apt-cache policy "$package") == *'Candidate: '[0-9]* ]]; then
			wanted+=("$package")
		fi
	done
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

can_install() {
	has_command apt-get && { [ "$(id -u)" = 0 ] || has_command sudo; }
}

install_missing() {
	choose_wanted
	[ ${#wanted[@]} -gt 0 ] || return 0
	echo "Installing with apt-get: ${wanted[*]}"
	# One broken source fails the update, though the others may have all that is needed.
	as_root apt-get -qq update || true
	choose_wanted
	as_root env DEBIAN_FRONTEND=noninteractive \
		apt-get -qq install -y --no-install-recommends "${wanted[@]}" >/dev/null
}

# Fails, with a list, if a required package of the given lists is still missing at the end.
ensure_packages() {
	local required optional wanted
	find_missing "$@"
	if can_install >/dev/null; then
		install_missing || true
		hash -r
		find_missing "$@"
	fi
	[ ${#optional[@]} = 0 ] || echo "Going on without: ${optional[*]}"
	[ ${#required[@]} -gt 0 ] || return 0
	echo "Please install these, given by their Debian names, and try again:" >&2
	printf '  %s\n' "${required[@]}" >&2
	return 1
}
