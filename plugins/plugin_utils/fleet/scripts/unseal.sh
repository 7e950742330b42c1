# unseal STACK RELEASE: forget that a release was whole, so that the next deploy hashes its files.
# It needs no lock and no free space. On a read-only card it does nothing, and no seal is trusted there.
[ ! -w "$root" ] || rm -f "$root/$1/records/$2.seal"
