case "$1 $2" in */link\ -o) cat gate ;; esac
exec "$@"
