# list_settings STACK HASH: list what a folder of settings really holds.
section settings
list_settings "$root/$1/settings/$2"
section own
grep -s '' "$root/$1/records/$2.files" || :
