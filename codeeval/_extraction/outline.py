"""The top-level items of a source in another language than Python, as tree-sitter parses it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, cast

from codeeval._languages.language import Language
from evalbase.errors import InputError
from sandbox.errors import missing_extra

if TYPE_CHECKING:
    from tree_sitter import Node


class Role(Enum):
    HEADER = auto()
    """What opens a file, such as its package clause."""
    IMPORT = auto()
    DEFINITION = auto()
    VARIABLE = auto()
    ACTION = auto()


# The grammars name their nodes much alike, so these patterns serve for all.
_HEADER = re.compile(r"php_tag|text(_interpolation)?|extension|package_(clause|declaration)|hash_bang_line")
_IMPORT = re.compile(r"(import|using|use|namespace_use)_\w+|preproc_include|extern_crate_declaration")
_DEFINITION = re.compile(
    r".*(definition|declaration|declaration_statement|_item|_specifier)|preproc_\w+|method|class|module"
)
_VARIABLE = re.compile(
    r"(lexical_|variable_|field_|var_|const_)?declaration|va[lr]_definition|(variable_)?assignment|binary_operator"
    r"|const_statement|expression_statement|list"
)
_CALLABLE = re.compile(
    r"(arrow|anonymous)_function\w*|function(_definition|_expression|_declarator)?|lambda\w*"
)
_NAME_FIELDS = ("name", "declarator", "declaration", "left", "lhs", "pattern")
# These hold the name in one of their children.
_WRAPPER = re.compile(
    r"(template|lexical|variable|field|var|const|type|function)_declaration|(expression|const|assignment)_statement"
    r"|function_definition|signature|(typed|where|call)_expression|assignment|variable_list|reference_declarator"
)
_NOT_THE_NAME = re.compile(
    r".*(comment|modifiers?|parameter_list|attribute\w*)|(predefined_|generic_|array_)?type"
)
_LISP_DEFINITIONS = ("define", "struct", "define-struct", "define-syntax", "define-syntax-rule")
_MAX_DEPTH = 8


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    text: str
    role: Role
    name: str | None
    node: Node

    @property
    def words(self) -> set[str]:
        """Those in its strings and comments too, since a name may be called through a string."""
        return words_in(self.text)

    @property
    def is_function(self) -> bool:
        """A body, read by itself, may declare a variable with its function's name."""
        is_declared = re.search("function|method|subroutine|template", self.node.type)
        return self.role is Role.DEFINITION and bool(is_declared or _VARIABLE.fullmatch(self.node.type))

    @property
    def body(self) -> Node | None:
        """If it is a class, an object or a namespace."""
        is_container = re.fullmatch(r"(class|object|namespace)_(declaration|definition)", self.node.type)
        return self.node.child_by_field_name("body") if is_container else None


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def parse(source: str, language: Language) -> Node:
    try:
        from tree_sitter_language_pack import get_parser
    except ImportError:
        raise missing_extra("languages", f"finding {language.title} in an answer") from None
    grammar = language.grammar or language.name
    try:
        parser = get_parser(cast(Any, grammar))
    except LookupError:
        raise InputError(f"tree-sitter has no grammar {grammar!r}, which {language.title} needs") from None
    return parser.parse(source.encode(errors="replace")).root_node


def items_in(parent: Node) -> list[Item]:
    """Without comments. An attribute goes with the item that follows it."""
    items, attributes = [], ""
    for node in parent.named_children:
        if node.type == "attribute_item":
            attributes += f"{text_of(node)}\n"
        elif "comment" not in node.type and node.type != "string_literal":
            items.append(_item(node, attributes))
            attributes = ""
    return items


def single_imports(item: Item) -> list[str]:
    """One statement for each name, in the languages that refuse a second import of it."""
    if specs := [node for node in _below(item.node, 2) if node.type == "import_spec"]:
        return [f"import {text_of(spec)}" for spec in specs]
    if item.node.type == "use_declaration" and (argument := item.node.child_by_field_name("argument")):
        return [f"use {path.removesuffix('::self')};" for path in _paths(argument, _MAX_DEPTH)]
    return [item.text]


def leaves_of(root: Node) -> Iterator[Node]:
    cursor = root.walk()
    while True:
        while cursor.goto_first_child():
            pass
        if cursor.node is not None and not cursor.node.is_missing:
            yield cursor.node
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _item(node: Node, attributes: str) -> Item:
    if node.type == "export_statement":  # the tests are no module
        node = node.child_by_field_name("declaration") or node
    name = _name(node) if _DEFINITION.fullmatch(node.type) or _VARIABLE.fullmatch(node.type) else None
    # C++ keeps the semicolon after a class as a node of its own.
    ending = ";" if node.type.endswith("_specifier") else ""
    return Item(attributes + text_of(node) + ending, _role(node, name), name, node)


def _role(node: Node, name: str | None) -> Role:
    if _HEADER.fullmatch(node.type):
        return Role.HEADER
    if _IMPORT.fullmatch(node.type) or re.match(r"\(?(require|library)\b", text_of(node)):
        return Role.IMPORT
    if _VARIABLE.fullmatch(node.type):
        if name is None:
            return Role.VARIABLE if node.type.endswith(("declaration", "definition")) else Role.ACTION
        return Role.DEFINITION if _is_callable(node) else Role.VARIABLE
    is_test = node.type == "unittest_declaration"
    return Role.DEFINITION if _DEFINITION.fullmatch(node.type) and not is_test else Role.ACTION


def _is_callable(node: Node) -> bool:
    """Whether an assignment or a Lisp form defines a function."""
    parts = node.named_children
    if node.type == "list":
        return parts[1].type == "list" or any(text_of(part).startswith("(lambda") for part in parts[2:])
    is_short_form = node.type == "assignment" and parts[0].type in ("call_expression", "typed_expression")
    return is_short_form or any(_CALLABLE.fullmatch(inner.type) for inner in _below(node, 2))


def _name(node: Node) -> str | None:
    """None where an item is used without being named, as an operator or a method of Go's is."""
    if node.child_by_field_name("receiver"):
        return None
    if node.type == "list":
        form = re.match(r"[(\[]([\w-]+)\s+[(\[]*([^\s()\[\]]+)", text_of(node))
        return form[2] if form and form[1] in _LISP_DEFINITIONS and node.named_child_count > 1 else None
    has_bound = False
    for _ in range(_MAX_DEPTH):
        if node.type in ("command", "function_call", "operator_name"):
            return None
        inner = next(filter(None, map(node.child_by_field_name, _NAME_FIELDS)), None)
        has_bound |= node.type not in ("expression_statement", "call_expression", "identifier")
        if inner is None and _WRAPPER.fullmatch(node.type):
            inner = next(
                (part for part in node.named_children if not _NOT_THE_NAME.fullmatch(part.type)), None
            )
        if inner is None:
            name = re.fullmatch(r"(?:my )?[$@%]?([\w.]+)", text_of(node))
            is_member = node.named_child_count > 1
            return name[1] if name and has_bound and not is_member else None
        node = inner
    return None


def _below(node: Node, depth: int) -> Iterator[Node]:
    for child in node.named_children if depth else ():
        yield child
        yield from _below(child, depth - 1)


def _paths(node: Node, depth: int) -> Iterator[str]:
    path, listed = map(node.child_by_field_name, ("path", "list"))
    if not (path and listed and depth):
        yield text_of(node)
        return
    for child in listed.named_children:
        if "comment" not in child.type:
            yield from (f"{text_of(path)}::{inner}" for inner in _paths(child, depth - 1))
