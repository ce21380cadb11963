//! The languages that are parsed. To add one, give it a feature and a row.

use tree_sitter::Language;

#[allow(unused_imports, reason = "each grammar is a feature")]
use super::Kind::{self, *};

pub(super) struct Grammar {
    pub(super) extensions: &'static [&'static str],
    pub(super) language: fn() -> Language,
    /// The kinds of node that define something, apart by spaces.
    ///
    /// A `Variable` is a function if its value is one, and else counts only outside of functions.
    /// A `Method` here is a slot, such as a key of an object, which counts only if it holds a function.
    pub(super) definitions: &'static [(Kind, &'static str)],
}

#[cfg(any(feature = "c", feature = "cpp"))]
const C: &[(Kind, &str)] = &[
    (Function, "function_definition"),
    (Macro, "preproc_def preproc_function_def"),
    (Class, "class_specifier"),
    (Struct, "struct_specifier union_specifier"),
    (Enum, "enum_specifier"),
    (Type, "type_definition alias_declaration concept_definition"),
    (Variable, "declaration"),
    (Field, "field_declaration enumerator"),
];

#[cfg(any(feature = "javascript", feature = "typescript"))]
const JAVASCRIPT: &[(Kind, &str)] = &[
    (Function, "function_declaration generator_function_declaration method_definition"),
    (Function, "method_signature abstract_method_signature"),
    (Prototype, "function_signature"),
    (Class, "class_declaration abstract_class_declaration"),
    (Interface, "interface_declaration"),
    (Enum, "enum_declaration"),
    (Type, "type_alias_declaration"),
    (Module, "internal_module"),
    (Variable, "variable_declarator field_definition public_field_definition"),
    (Method, "pair assignment_expression export_statement"),
    (Field, "property_signature enum_assignment enum_body"),
];

/// The first row that has a file's extension counts.
pub(super) const GRAMMARS: &[Grammar] = &[
    #[cfg(feature = "cpp")]
    Grammar {
        extensions: &["cc", "cpp", "cxx", "h", "hh", "hpp", "hxx"],
        language: || tree_sitter_cpp::LANGUAGE.into(),
        definitions: C,
    },
    #[cfg(feature = "c")]
    Grammar {
        extensions: &["c", "h"],
        language: || tree_sitter_c::LANGUAGE.into(),
        definitions: C,
    },
    #[cfg(feature = "c-sharp")]
    Grammar {
        extensions: &["cs"],
        language: || tree_sitter_c_sharp::LANGUAGE.into(),
        definitions: &[
            (Function, "method_declaration constructor_declaration local_function_statement"),
            (Class, "class_declaration record_declaration"),
            (Struct, "struct_declaration"),
            (Interface, "interface_declaration"),
            (Enum, "enum_declaration"),
            (Type, "delegate_declaration"),
            (Variable, "variable_declarator"),
            (Field, "property_declaration event_declaration enum_member_declaration"),
        ],
    },
    #[cfg(feature = "go")]
    Grammar {
        extensions: &["go"],
        language: || tree_sitter_go::LANGUAGE.into(),
        definitions: &[
            (Function, "function_declaration method_declaration method_elem"),
            (Type, "type_spec type_alias"),
            (Variable, "const_spec var_spec"),
            (Field, "field_declaration"),
        ],
    },
    #[cfg(feature = "java")]
    Grammar {
        extensions: &["java"],
        language: || tree_sitter_java::LANGUAGE.into(),
        definitions: &[
            (Function, "method_declaration constructor_declaration"),
            (Function, "compact_constructor_declaration annotation_type_element_declaration"),
            (Class, "class_declaration record_declaration"),
            (Interface, "interface_declaration annotation_type_declaration"),
            (Enum, "enum_declaration"),
            (Variable, "variable_declarator"),
            (Field, "enum_constant"),
        ],
    },
    #[cfg(feature = "javascript")]
    Grammar {
        extensions: &["js", "jsx", "mjs", "cjs"],
        language: || tree_sitter_javascript::LANGUAGE.into(),
        definitions: JAVASCRIPT,
    },
    #[cfg(feature = "php")]
    Grammar {
        extensions: &["php"],
        language: || tree_sitter_php::LANGUAGE_PHP.into(),
        definitions: &[
            (Function, "function_definition method_declaration"),
            (Class, "class_declaration"),
            (Interface, "interface_declaration trait_declaration"),
            (Enum, "enum_declaration"),
            (Variable, "const_element property_element"),
            (Field, "enum_case"),
        ],
    },
    #[cfg(feature = "python")]
    Grammar {
        extensions: &["py", "pyi"],
        language: || tree_sitter_python::LANGUAGE.into(),
        definitions: &[
            (Function, "function_definition"),
            (Class, "class_definition"),
            (Variable, "assignment"),
        ],
    },
    #[cfg(feature = "ruby")]
    Grammar {
        extensions: &["rb", "rake", "gemspec"],
        language: || tree_sitter_ruby::LANGUAGE.into(),
        definitions: &[
            (Function, "method singleton_method"),
            (Class, "class"),
            (Module, "module"),
            (Variable, "assignment"),
        ],
    },
    #[cfg(feature = "rust")]
    Grammar {
        extensions: &["rs"],
        language: || tree_sitter_rust::LANGUAGE.into(),
        definitions: &[
            (Function, "function_item function_signature_item"),
            (Macro, "macro_definition"),
            (Struct, "struct_item union_item"),
            (Interface, "trait_item"),
            (Enum, "enum_item"),
            (Type, "type_item associated_type"),
            (Module, "mod_item"),
            (Impl, "impl_item"),
            (Variable, "const_item static_item"),
            (Field, "field_declaration enum_variant"),
        ],
    },
    #[cfg(feature = "typescript")]
    Grammar {
        extensions: &["ts", "mts", "cts"],
        language: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        definitions: JAVASCRIPT,
    },
    #[cfg(feature = "typescript")]
    Grammar {
        extensions: &["tsx"],
        language: || tree_sitter_typescript::LANGUAGE_TSX.into(),
        definitions: JAVASCRIPT,
    },
];
