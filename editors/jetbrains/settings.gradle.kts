rootProject.name = "heaplight"
