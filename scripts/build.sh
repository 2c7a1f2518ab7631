# shellcheck shell=bash
# Builds under build-scripts/, leaving any build of the user's own alone.

WORK=$PWD/build-scripts
JOBS=$(nproc)

# Sets SOURCE to a tree that has a configure script and can be built from outside.
prepare_source() {
	SOURCE=$PWD
	mkdir -p "$WORK"
	# Automake refuses to build elsewhere from a tree that is configured in place.
	if [ -e config.status ]; then
		SOURCE=$WORK/source
		rm -rf "$SOURCE"
		mkdir "$SOURCE"
		tar -c --exclude=./.git --exclude='./build*' --exclude=./config.status \
			--exclude=./config.h --exclude=./stamp-h1 --exclude=./cldiverge \
			--exclude='*.[ao]' --exclude='*.so' . | tar -x -C "$SOURCE"
	fi
	(cd "$SOURCE" && autoreconf -i 2>"$WORK/autoreconf.log") || {
		cat "$WORK/autoreconf.log" >&2
		return 1
	}
}

# configure_in NAME [CONFIGURE-ARGUMENT...] prepares $WORK/NAME.
configure_in() {
	mkdir -p "$WORK/$1" && (cd "$WORK/$1" && "$SOURCE/configure" -q "${@:2}")
}

# make_in NAME [TARGET...]
make_in() {
	make -s -C "$WORK/$1" -j"$JOBS" "${@:2}" >/dev/null
}

# build NAME TARGET [CONFIGURE-ARGUMENT...] makes everything, and then a target, in $WORK/NAME.
build() {
	configure_in "$1" "${@:3}" && make_in "$1" && make_in "$1" "$2"
}
