#!/bin/sh
# native_build.sh ROOT PROJECT PACKAGE...: build a project by its usual commands, in a private mount namespace.
# It ends with 1 if the project does not build, and with 2 if it could not be tried.
set -eu
root=$1 project=$2 scratch=$1.changes
shift 2

trap 'exit 2' EXIT
mkdir -p "$scratch"
mount -t tmpfs tmpfs "$scratch"
cd "$scratch"
mkdir new work root
mount -t overlay -o "lowerdir=$root,upperdir=new,workdir=work" overlay root
mount -t proc proc root/proc
mount --rbind /dev root/dev
cp -a "$project" root/project
printf '#!/bin/sh\nexit 101\n' >root/usr/sbin/policy-rc.d # no package starts a service
chmod +x root/usr/sbin/policy-rc.d
DEBIAN_FRONTEND=noninteractive chroot root apt-get install --yes --no-install-recommends "$@"
trap - EXIT

unshare --net chroot root env -i PATH=/usr/sbin:/usr/bin HOME=/root timeout 900 sh -ec '
    cd /project
    if [ -f CMakeLists.txt ]; then
        cmake -B /build && make -C /build
    elif [ -f meson.build ]; then
        meson setup /build && ninja -C /build
    elif [ -f configure ]; then
        chmod +x configure && ./configure && make
    elif [ -f configure.ac ] || [ -f configure.in ]; then
        if [ -f autogen.sh ]; then chmod +x autogen.sh && NOCONFIGURE=1 ./autogen.sh; else autoreconf -fi; fi
        ./configure && make
    else
        make
    fi' || exit 1
