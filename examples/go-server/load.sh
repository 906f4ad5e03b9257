#!/bin/sh
# Keeps the server busy with wrk. Usage: ./load.sh [SECONDS [PORT]]
exec wrk --threads 1 --connections 16 --duration "${1:-20}s" --latency "http://127.0.0.1:${2:-8080}/score"
