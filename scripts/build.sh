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

# build NAME TARGET [CONFIGURE-ARGUMENT...] makes a target in $WORK/NAME.
build() {
	local folder=$WORK/$1 target=$2
	shift 2
	mkdir -p "$folder" &&
		(cd "$folder" && "$SOURCE/configure" -q "$@") &&
		make -s -C "$folder" -j"$JOBS" >/dev/null &&
		make -s -C "$folder" -j"$JOBS" "$target" >/dev/null
}
