"""One row for each programming language.

A row's query marks nodes with these captures:

    @function    a definition that is one chunk with its body
    @container   a definition whose members are chunks of their own
    @preamble    what belongs to the definition below it, besides comments and annotations
    @call  @inherits  @imports    the name at the far end of a relationship

Any other capture is for `holders` or `refinements`, which work out what a query cannot.
"""

from dataclasses import dataclass

from glia_workers.core.extract.symbols import dialects
from glia_workers.core.extract.symbols.ecmascript import (
    JavaScriptReader,
    TsxReader,
    TypeScriptReader,
)
from glia_workers.core.extract.symbols.general import GeneralReader
from glia_workers.core.extract.symbols.go import GoReader
from glia_workers.core.extract.symbols.python import PythonReader
from glia_workers.core.extract.symbols.reader import SymbolReader


@dataclass(frozen=True, slots=True)
class Language:
    """A programming language: its tree-sitter grammar, its file suffixes and its query."""

    grammar: str  # the wheel's module after `tree_sitter_`, then its function if not `language`
    suffixes: str
    query: str
    reader: type[SymbolReader] = GeneralReader  # of its definitions, imports and references


_PYTHON = """
(function_definition) @function
(class_definition) @container
(call function: [(identifier) @call (attribute attribute: (_) @call)])
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @inherits))
(import_statement name: [(dotted_name) @imports (aliased_import name: (_) @imports)])
(import_from_statement module_name: (_) @imports)
(import_from_statement name: [(dotted_name) @imports (aliased_import name: (_) @imports)])
"""
_FUNCTION_VALUE = "[(arrow_function) (function_expression) (generator_function)]"
_HELD = "[(call_expression) (new_expression) (object) (parenthesized_expression)]"
_ECMASCRIPT = f"""
[(function_declaration) (generator_function_declaration) (method_definition)] @function
(variable_declarator name: (identifier) value: {_FUNCTION_VALUE}) @function
(variable_declarator name: (identifier)
  value: (call_expression arguments: (arguments . {_FUNCTION_VALUE}))) @function
(export_statement value: {_FUNCTION_VALUE}) @function
(assignment_expression right: {_FUNCTION_VALUE}) @function
(pair value: {_FUNCTION_VALUE}) @function
(variable_declarator name: (identifier) value: {_HELD}) @holder
[(export_statement value: {_HELD}) (pair value: {_HELD})] @holder
(expression_statement (assignment_expression right: {_HELD}) @holder)
(class_declaration) @container
(variable_declarator name: (identifier) value: (class)) @container
(call_expression function: [(identifier) @call (member_expression property: (_) @call)])
(new_expression constructor: [(identifier) (member_expression)] @call)
(import_statement source: (_) @imports)
(export_statement source: (_) @imports)
(call_expression function: (identifier) @_f arguments: (arguments (string) @imports)
  (#eq? @_f "require"))
"""
_JAVASCRIPT = f"""{_ECMASCRIPT}
(field_definition value: {_FUNCTION_VALUE}) @function
(field_definition value: {_HELD}) @holder
(class_heritage [(identifier) (member_expression)] @inherits)
"""
_TYPESCRIPT = f"""{_ECMASCRIPT}
[(interface_declaration) (type_alias_declaration) (enum_declaration) (function_signature)] @function
(public_field_definition value: {_FUNCTION_VALUE}) @function
(public_field_definition value: {_HELD}) @holder
(variable_declarator name: (identifier) value: [(as_expression) (satisfies_expression)]) @holder
(export_statement value: [(as_expression) (satisfies_expression)]) @holder
[(abstract_class_declaration) (internal_module) (module)] @container
(extends_clause value: (_) @inherits)
(implements_clause (_) @inherits)
(extends_type_clause type: (_) @inherits)
"""
_JAVA = """
[(method_declaration) (constructor_declaration) (annotation_type_declaration)] @function
[(class_declaration) (interface_declaration) (enum_declaration) (record_declaration)] @container
(method_invocation name: (_) @call)
(object_creation_expression type: (_) @call)
(superclass (_) @inherits)
(super_interfaces (type_list (_) @inherits))
(extends_interfaces (type_list (_) @inherits))
(import_declaration [(scoped_identifier) (identifier)] @imports)
"""
_GO = """
[(function_declaration) (method_declaration) (type_spec) (type_alias)] @function
(call_expression function: [(identifier) @call (selector_expression field: (_) @call)])
(field_declaration !name type: (_) @inherits)
(import_spec path: (_) @imports)
"""
_RUST = """
[(function_item) (function_signature_item) (struct_item) (enum_item) (union_item) (type_item)
 (macro_definition)] @function
[(impl_item) (trait_item) (mod_item body: (_))] @container
(call_expression function: [(identifier) @call (scoped_identifier name: (_) @call)
  (field_expression field: (_) @call) (generic_function function: (_) @call)])
(impl_item trait: (_) @inherits)
(trait_item bounds: (trait_bounds (type_identifier) @inherits))
(use_declaration argument: [(scoped_identifier) @imports (identifier) @imports
  (scoped_use_list path: (_) @imports) (use_as_clause path: (_) @imports)
  (use_wildcard (_) @imports)])
"""
_CSHARP = """
[(method_declaration) (constructor_declaration) (enum_declaration) (delegate_declaration)] @function
[(operator_declaration) (property_declaration value: (arrow_expression_clause))] @function
(property_declaration accessors: (accessor_list (accessor_declaration body: (_)))) @function
[(class_declaration) (interface_declaration) (struct_declaration) (record_declaration)] @container
(invocation_expression function: [(identifier) @call (generic_name) @call
  (member_access_expression name: (_) @call)])
(object_creation_expression type: (_) @call)
(base_list [(identifier) (generic_name) (qualified_name)] @inherits)
(using_directive [(qualified_name) (identifier)] @imports)
"""
_C_FAMILY = """
[(function_definition) (preproc_function_def) (enum_specifier name: (_) body: (_))
 (union_specifier name: (_) body: (_))] @function
(type_definition type: (_ body: (_))) @function
(call_expression function: [(identifier) @call (field_expression field: (_) @call)])
(preproc_include path: (_) @imports)
"""
_C = f"{_C_FAMILY} (struct_specifier name: (_) body: (_)) @function"
_CPP = f"""{_C_FAMILY}
[(class_specifier name: (_) body: (_)) (struct_specifier name: (_) body: (_))] @container
(call_expression function: [(qualified_identifier) (template_function)] @call)
(new_expression type: (_) @call)
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @inherits)
"""
_RUBY = """
[(method) (singleton_method)] @function
[(class) (module)] @container
(call method: (identifier) @call)
(superclass (_) @inherits)
(call method: (_) @_f arguments: (argument_list [(constant) (scope_resolution)] @inherits)
  (#any-of? @_f "include" "extend" "prepend"))
(call method: (_) @_f arguments: (argument_list (string) @imports)
  (#any-of? @_f "require" "require_relative"))
"""
_PHP = """
[(function_definition) (method_declaration)] @function
[(class_declaration) (interface_declaration) (trait_declaration) (enum_declaration)] @container
(function_call_expression function: [(name) (qualified_name)] @call)
(member_call_expression name: (name) @call)
(scoped_call_expression name: (name) @call)
(object_creation_expression [(name) (qualified_name)] @call)
(base_clause (_) @inherits)
(class_interface_clause (_) @inherits)
(use_declaration [(name) (qualified_name)] @inherits)
(namespace_use_clause . [(name) (qualified_name)] @imports)
(require_once_expression [(string) (encapsed_string)] @imports)
(require_expression [(string) (encapsed_string)] @imports)
"""
_KOTLIN = """
[(function_declaration) (secondary_constructor) (type_alias)] @function
[(class_declaration) (object_declaration)] @container
(call_expression . [(identifier) @call (navigation_expression (identifier) @call .)])
(delegation_specifier [(user_type) @inherits (constructor_invocation (user_type) @inherits)])
(import (qualified_identifier) @imports)
"""
_SWIFT = """
[(function_declaration) (init_declaration) (protocol_declaration) (typealias_declaration)] @function
[(property_declaration computed_value: (_)) (subscript_declaration)] @function
(class_declaration) @container
(call_expression . [(simple_identifier) @call
  (navigation_expression suffix: (navigation_suffix suffix: (_) @call))])
(inheritance_specifier inherits_from: (_) @inherits)
(import_declaration (identifier) @imports)
"""
_SHELL = """
(function_definition) @function
(command name: (command_name (word) @call))
(command name: (command_name) @_f . argument: (_) @imports (#any-of? @_f "source" "."))
"""
_SCALA = """
[(function_definition) (function_declaration) (type_definition)] @function
(val_definition pattern: (identifier) value: (lambda_expression)) @function
[(class_definition) (object_definition) (trait_definition) (enum_definition) (package_object)
 (given_definition name: (_))] @container
(call_expression function: [(identifier) @call (field_expression field: (_) @call)
  (generic_function function: [(identifier) @call (field_expression field: (_) @call)])])
(instance_expression [(type_identifier) (generic_type) (stable_type_identifier)] @call)
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @inherits)
(import_declaration) @import
"""
_LUA = """
(function_declaration) @function
(assignment_statement (expression_list . (function_definition))) @function
(field name: (_) value: (function_definition)) @function
(function_call name: [(identifier) @call (dot_index_expression field: (_) @call)
  (method_index_expression method: (_) @call)])
(function_call name: (identifier) @_f arguments: (arguments (string) @imports) (#eq? @_f "require"))
"""
_ELIXIR_FUNCTION = "def(macro|guard)?p?|defdelegate"
_ELIXIR_MODULE = "defmodule|defprotocol|defimpl"
_ELIXIR_KEYWORDS = (
    f"{_ELIXIR_FUNCTION}|{_ELIXIR_MODULE}|alias|import|require|use|if|unless|case|cond|for|with"
    "|doc|moduledoc|spec|impl|type|behaviour"
)
_ELIXIR = f"""
(call target: (identifier) @_f . (arguments . (_))
  (#match? @_f "^({_ELIXIR_FUNCTION})$")) @function
(call target: (identifier) @_f . (arguments . (string)) (do_block) (#eq? @_f "test")) @function
(call target: (identifier) @_f . (arguments . (alias))
  (#match? @_f "^({_ELIXIR_MODULE})$")) @container
(unary_operator operand: (call target: (identifier) @_f)
  (#any-of? @_f "doc" "spec" "impl" "deprecated" "tag")) @preamble
(call target: (identifier) @call (#not-match? @call "^({_ELIXIR_KEYWORDS})$"))
(call target: (dot right: (identifier) @call))
(binary_operator operator: "|>" right: (identifier) @call)
(call target: (identifier) @_f (arguments . (alias) @inherits)
  (#any-of? @_f "use" "behaviour" "defimpl"))
(call target: (identifier) @_f (arguments . [(alias) @imports (dot left: (alias) @imports)])
  (#any-of? @_f "alias" "import" "require" "use"))
"""
_DART = """
[(method_signature) (type_alias)] @function
(program [(function_signature) (getter_signature) (setter_signature)] @function)
(declaration [(function_signature) (getter_signature) (setter_signature) (constructor_signature)
  (constant_constructor_signature) (redirecting_factory_constructor_signature)] @function)
[(class_definition) (mixin_declaration) (extension_declaration) (extension_type_declaration)
 (enum_declaration)] @container
(identifier) @name
(argument_part) @arguments
[(new_expression (type_identifier) @call) (const_object_expression (type_identifier) @call)]
[(superclass (type_identifier) @inherits) (mixins (type_identifier) @inherits)
 (interfaces (type_identifier) @inherits)]
(uri (string_literal) @imports)
"""
_OBJECTIVE_C = f"""{_C}
(method_definition) @function
[(class_interface) (class_implementation) (protocol_declaration)] @container
(message_expression receiver: (_) . method: (identifier) @call)
(class_interface superclass: (_) @inherits)
(class_interface (parameterized_arguments (type_name (type_identifier) @inherits)))
(protocol_reference_list (identifier) @inherits)
(module_import path: (_) @imports)
"""
_HCL = """
(config_file (body (block) @function))
(variable_expr) @name
(get_attr) @attribute
(attribute (identifier) @_k (expression (literal_value (string_lit) @imports)) (#eq? @_k "source"))
"""

_LANGUAGES = (
    Language("python", ".py .pyi .pyw", _PYTHON, PythonReader),
    Language("javascript", ".js .jsx .mjs .cjs", _JAVASCRIPT, JavaScriptReader),
    Language("typescript language_typescript", ".ts .mts .cts", _TYPESCRIPT, TypeScriptReader),
    Language("typescript language_tsx", ".tsx", _TYPESCRIPT, TsxReader),
    Language("java", ".java", _JAVA, dialects.JavaReader),
    Language("go", ".go", _GO, GoReader),
    Language("rust", ".rs", _RUST, dialects.RustReader),
    Language("c_sharp", ".cs", _CSHARP, dialects.CSharpReader),
    Language("c", ".c", _C, dialects.CReader),
    # A `.h` file may be either, and the C++ grammar reads both.
    Language("cpp", ".cc .cpp .cxx .c++ .h .hh .hpp .hxx .cu .cuh", _CPP, dialects.CppReader),
    Language("ruby", ".rb .rake .gemspec", _RUBY, dialects.RubyReader),
    Language("php language_php", ".php", _PHP, dialects.PhpReader),
    Language("kotlin", ".kt .kts", _KOTLIN, dialects.KotlinReader),
    Language("swift", ".swift", _SWIFT, dialects.SwiftReader),
    Language("bash", ".sh .bash .zsh .ksh .bats", _SHELL),
    Language("scala", ".scala .sc .sbt", _SCALA),
    Language("lua", ".lua", _LUA),
    Language("elixir", ".ex .exs", _ELIXIR),
    Language("dart", ".dart", _DART),
    Language("objc", ".m .mm", _OBJECTIVE_C),
    Language("hcl", ".tf .hcl .tofu", _HCL),
)
BY_SUFFIX = {suffix: language for language in _LANGUAGES for suffix in language.suffixes.split()}
