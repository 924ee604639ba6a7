"""A running broker's log files: what was written when."""

import time

QUIET_SECONDS = 0.15
LONGEST_WAIT = 5


class Logs:
    """Lines are counted from `origin`, a mark; without one, from the start of each file."""

    def __init__(self, folder, origin=None):
        self.folder, self.origin = folder, origin or {}
        folder.mkdir(exist_ok=True)

    def __getitem__(self, name):
        return self.folder / name

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def lines(self, name):
        # Not splitlines: a name that a client chose may hold other line separators.
        lines = self[name].read_bytes().split(b"\n")[self.origin.get(name, 0) : -1]
        return [line.decode() for line in lines]

    def mark(self):
        """Waits for a pause, since a broker logs after it answers; then each file's line count."""
        deadline, before = time.monotonic() + LONGEST_WAIT, None
        while (sizes := [self[name].stat().st_size for name in self.names()]) != before:
            if time.monotonic() > deadline:
                break
            before = sizes
            time.sleep(QUIET_SECONDS)
        return {name: len(self.lines(name)) for name in self.names()}

    def since(self, mark):
        """The same files, as if they began at `mark`."""
        return Logs(self.folder, {name: self.origin.get(name, 0) + mark[name] for name in mark})

    def ranges(self, mark):
        """For each file that has grown since `mark`, its first and last new line, from 1."""
        ends = self.mark()
        return {name: [mark[name] + 1, end] for name, end in ends.items() if end > mark[name]}

    def texts(self):
        return {name: "".join(f"{line}\n" for line in self.lines(name)) for name in self.mark()}

    def copy(self, mark, folder):
        """Writes what each file has gained since `mark` into `folder`; returns paths by name."""
        return write(self.since(mark).texts(), folder)


def write(texts, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return {name: folder / name for name in texts}
