"""The languages that `tabular` reads, each with its tables and a few rules of its own."""

from glia_workers.core.extract.symbols.dialects.c import CppReader, CReader
from glia_workers.core.extract.symbols.dialects.csharp import CSharpReader
from glia_workers.core.extract.symbols.dialects.java import JavaReader
from glia_workers.core.extract.symbols.dialects.kotlin import KotlinReader
from glia_workers.core.extract.symbols.dialects.php import PhpReader
from glia_workers.core.extract.symbols.dialects.ruby import RubyReader
from glia_workers.core.extract.symbols.dialects.rust import RustReader
from glia_workers.core.extract.symbols.dialects.swift import SwiftReader

__all__ = [
    "CReader",
    "CSharpReader",
    "CppReader",
    "JavaReader",
    "KotlinReader",
    "PhpReader",
    "RubyReader",
    "RustReader",
    "SwiftReader",
]
