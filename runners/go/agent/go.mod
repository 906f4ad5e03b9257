module heaplight/agent

go 1.12
