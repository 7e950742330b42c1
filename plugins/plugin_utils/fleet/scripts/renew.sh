# renew: keep the lease while waiting for other boards.
hold_lock
