"""Who was refused what, why, and the fix.

    logs -> reading -> joining -> store -> proxies, causes, probing -> findings -> fixes -> output

Only this package looks across lines. It never changes a cluster, and runs no command.
"""
