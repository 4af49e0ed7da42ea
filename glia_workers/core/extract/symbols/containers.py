"""The generic types of standard libraries whose contents we follow, by their usual names."""

from collections.abc import Sequence

from glia_workers.core.extract.symbols.reader import either
from glia_workers.core.model.symbols import Expression, Op

_LISTS = """list List set Set frozenset FrozenSet Sequence MutableSequence AbstractSet Collection
    Iterable AsyncIterable IterableIterator deque Deque Array ReadonlyArray ReadonlySet ArrayLike
    ArrayList LinkedList HashSet IList IEnumerable ICollection IReadOnlyList MutableList Vec
    VecDeque vector ContextVar Queue WeakRef WeakSet"""
_GENERATORS = "Iterator Generator AsyncIterator AsyncGenerator ContextManager"
_MAPS = """dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict Map ReadonlyMap
    WeakMap Record HashMap BTreeMap TreeMap Dictionary IDictionary MutableMap unordered_map"""
_PROMISES = "Awaitable Promise PromiseLike Task ValueTask"
# These stand for their first argument.
_WRAPPERS = """Optional Final ClassVar Annotated Required NotRequired Readonly Partial NonNullable
    Mapped InitVar NoInfer Omit Pick Box Rc Arc unique_ptr shared_ptr"""
_NAMES = {Op.LIST: _LISTS, Op.GENERATOR: _GENERATORS, Op.MAP: _MAPS, Op.PROMISE: _PROMISES}
_NAMES[Op.PREDICATE] = "TypeGuard TypeIs"
_OPS = {name: op for op, names in _NAMES.items() for name in names.split()}
_OPS |= dict.fromkeys(_WRAPPERS.split(), Op.EITHER)


def generic(name: str, type: Expression, arguments: Sequence[Expression]) -> Expression:
    """Return the expression for a value of the type `name<arguments>`, where `type` is `name`."""
    if arguments and name in _OPS:
        return (Op.STANDARD, type, _OPS[name], *arguments)
    if name == "Union":
        return either(arguments)
    return (Op.INSTANCE, type, *arguments) if type else None
