import os, resource


def adopt_orphans():
    pass


class Confinement:
    def __init__(self, setup, package_paths):
        self.package_paths = package_paths
        self.not_enforced = None
        self.memory = setup["memory_mb"] << 20

    def enter(self, keep):
        os.setsid()
        low = 3
        for descriptor in sorted(keep):
            os.closerange(low, descriptor)
            low = descriptor + 1
        os.closerange(low, 1024)
        resource.setrlimit(resource.RLIMIT_AS, (self.memory, self.memory))
