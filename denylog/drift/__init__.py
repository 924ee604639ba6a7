"""Compare what a broker's classes can log with what the rules know.

`jars` finds the classes, `bytecode` and `calls` work out their log statements, `claims` says which
wording of a rule reads which statement, and `judge` reports what is left over on either side.
"""
