enum OperatingSystem { linux }
