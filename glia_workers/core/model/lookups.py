"""The operands of `Op.LOOKUP`, which finds a name in a language of classes and namespaces.

    (LOOKUP, start, path, wanted, *type arguments)

`path` is a name, or several with dots between them. `start` is the expression whose member it is.
For a name with no receiver, it is the position of the definition from which the name is seen, or
None at the top of the file. `wanted` is the number of a call's arguments, or one of those below.
"""

ANY_CALL = -1  # a call whose arguments were not counted
VALUE = -2  # a variable, a field, or a type that is named for its static members
TYPE = -3  # an instance of the type that is named
BASE = -4  # the same in the heading of the definition `start`, which cannot see what that inherits
MACRO = -5  # a macro, in a language that keeps their names apart

ABSOLUTE = "."  # starts a path that is counted from the outermost namespace
DOUBTFUL = "?"  # starts a path inside a closure that may be run with another receiver
