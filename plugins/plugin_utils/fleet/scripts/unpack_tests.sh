# unpack_tests STACK RELEASE PLACEHOLDER <ARCHIVES: put a project's own tests in the scratch folder, ready to start.
hold_lock
pause
tests=$root/.work/$1.tests
tests_placeholder=$3
remove "$tests"
mkdir -p "$tests"
tar -xzpif - -C "$tests" --no-same-owner --warning=no-timestamp

section fault
if read_place "$root/$1/releases/$2" && own_place=$(padded "$tests/tests" "$tests_placeholder"); then
    cd "$tests/tests"
    find . -type f -print0 | replace_in . "$placeholder" "$place"
    find . -type f -print0 | replace_in . "$tests_placeholder" "$own_place"
else
    echo "The path of the login's home is too long to write into the tests. It may have 40 bytes"
fi
