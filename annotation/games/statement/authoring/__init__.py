"""Edit a statement scenario (a crisis) by its rules and prose, and derive the rest from those.

A draft is always a whole scenario, in the same keys as any other. Nothing is kept beside it, so a
file that was edited by hand can be edited here again.
"""
