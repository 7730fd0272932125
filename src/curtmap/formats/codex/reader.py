class _R:
    def find(self, e, c):
        return None


READER = _R()
