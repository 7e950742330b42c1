# seal STACK RELEASE FINGERPRINT: note that a release matched its manifest when it had this fingerprint.
# A seal only saves time, so a full card does without.
hold_lock
! has_room "$root" || printf '%s\n' "$3" | put "$root/$1/records/$2.seal"
