# secrets STACK...: print the lists of the secrets in all their settings.
section secrets
for stack; do
    grep -hs '' "$root/$stack"/settings/*/secrets.json || :
done
