from tests.benchmarks.measure import ROWS


def pytest_terminal_summary(terminalreporter):
    """Each row against denylog's, and for an agent what each config adds to pass-through."""
    for group, rows in ROWS.items():
        terminalreporter.section(group)
        ours, floor = rows.get("denylog"), rows.get("pass-through")
        for name, usage in rows.items():
            line = f"{name:<28}{usage.cpu:8.2f} s CPU{usage.megabytes:7.0f} MB"
            if ours:
                line += f"{usage.cpu / ours.cpu:8.2f} x denylog"
            if floor and usage is not floor:
                line += f"   adds {usage.cpu - floor.cpu:6.2f} s"
            terminalreporter.line(line)
