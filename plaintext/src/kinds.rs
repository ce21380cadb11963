//! What a file is, told by its path: its kind, its language, and the part that it plays.

use crate::path;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// Programs, templates and styles.
    Code,
    /// Build files, settings, API definitions and message catalogues.
    Config,
    /// Prose.
    Document,
}

/// The part that a file plays in its project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// None of the others.
    Product,
    /// A test, or a file among tests.
    Test,
    /// Input or a stand-in for tests.
    Fixture,
    /// An example, a demo or a benchmark.
    Example,
    /// Part of the manual or the web site.
    Docs,
}

macro_rules! languages {
    ($($language:ident $name:literal: $($extension:literal)+,)*) => {
        /// A language that some part of Orienteer reads more closely than as words.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(clippy::exhaustive_enums, reason = "a new language must be met everywhere")]
        pub enum Language { $(#[doc = $name] $language,)* }

        impl Language {
            /// The language of files with this extension, which is in lower case.
            pub fn of_extension(extension: &str) -> Option<Self> {
                match extension { $($($extension)|+ => Some(Self::$language),)* _ => None }
            }

            /// What people call it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$language => $name,)* }
            }
        }
    };
}

languages! {
    C "C": "c" "h",
    Cpp "C++": "cc" "cpp" "cxx" "hh" "hpp" "hxx",
    CSharp "C#": "cs",
    Dart "Dart": "dart",
    Elixir "Elixir": "ex" "exs",
    Go "Go": "go",
    Java "Java": "java",
    JavaScript "JavaScript": "js" "jsx" "mjs" "cjs",
    Kotlin "Kotlin": "kt",
    Php "PHP": "php",
    Python "Python": "py" "pyi",
    Ruby "Ruby": "rb" "rake",
    Rust "Rust": "rs",
    Scala "Scala": "scala",
    Swift "Swift": "swift",
    TypeScript "TypeScript": "ts" "tsx" "mts" "cts",
}

impl Language {
    /// The language of the file at `path`.
    pub fn of(path: &str) -> Option<Self> {
        Self::of_extension(extension(path))
    }

    /// Whether it is JavaScript or TypeScript.
    pub fn is_javascript(self) -> bool {
        matches!(self, Self::JavaScript | Self::TypeScript)
    }
}

impl FileKind {
    /// The kind of files with this extension, which is in lower case.
    #[rustfmt::skip]
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            _ if Language::of_extension(extension).is_some() => Self::Code,
            "astro" | "bash" | "bat" | "clj" | "cljs" | "cmd" | "cshtml" | "css" | "cu" | "ejs"
            | "elm" | "erb" | "erl" | "fs" | "g" | "g4" | "glsl" | "groovy" | "haml" | "hbs" | "hs"
            | "htm" | "html" | "ipynb" | "j2" | "jinja" | "jl" | "jq" | "jsp" | "l" | "less" | "lua"
            | "m" | "ml" | "mm" | "nim" | "nu" | "pl" | "pm" | "ps1" | "pyx" | "r" | "razor" | "sass"
            | "scss" | "sh" | "sol" | "sql" | "svelte" | "tcl" | "twig" | "vb" | "vue" | "wgsl"
            | "xaml" | "y" | "zig" | "zsh" => Self::Code,
            "bazel" | "bzl" | "cfg" | "cmake" | "conf" | "csproj" | "fsproj" | "gemspec" | "gradle"
            | "graphql" | "hcl" | "ini" | "json" | "kts" | "lock" | "mk" | "mod" | "nix" | "prisma"
            | "properties" | "props" | "proto" | "resx" | "sbt" | "tf" | "thrift" | "toml" | "tpl"
            | "vbproj" | "xml" | "yaml" | "yml" => Self::Config,
            "adoc" | "asciidoc" | "markdown" | "md" | "mdx" | "rdoc" | "rst" | "txt" => Self::Document,
            _ => return None,
        })
    }

    /// The kind of the file at `path`, if its name tells.
    #[rustfmt::skip]
    pub fn of(path: &str) -> Option<Self> {
        const CONFIG: [&str; 8] = [
            "build", "cmakelists", "dockerfile", "gemfile", "jenkinsfile", "makefile", "rakefile",
            "requirements",
        ];
        let extension = extension(path);
        let kind = Self::of_extension(extension)
            .or_else(|| Self::of_extension(&extension.to_ascii_lowercase()));
        let is_config = || CONFIG.iter().any(|name| name.eq_ignore_ascii_case(path::stem(path)));
        if (kind.is_none() || extension == "txt") && is_config() { Some(Self::Config) } else { kind }
    }
}

impl Role {
    /// The role of the file at `path`.
    pub fn of(path: &str) -> Self {
        match Self::below(path::parent(path)) {
            Self::Product | Self::Docs if is_named_as_test(path) => Self::Test,
            Self::Product if path::stem(path).ends_with(".stories") => Self::Example,
            role => role,
        }
    }

    /// The role of what lies below the folders of `dir`, unless its own name says otherwise.
    pub fn below(dir: &str) -> Self {
        let mut role = Self::Product;
        for (depth, folder) in dir.split('/').enumerate() {
            // Below these, folders spell a package, such as `com/example`.
            if matches!(folder, "java" | "kotlin" | "scala") && dir.contains("src/") && depth > 1 {
                break;
            }
            role = match (role, Self::of_folder(folder)) {
                (Self::Product, Self::Docs) if depth > 1 => role,
                (Self::Product, inner) | (Self::Test, inner @ Self::Fixture) => inner,
                _ => role,
            };
        }
        role
    }

    /// What a folder's name says of the files below it.
    #[rustfmt::skip]
    pub fn of_folder(name: &str) -> Self {
        match name {
            "test" | "tests" | "__tests__" | "spec" | "e2e" | "cypress" => Self::Test,
            "testdata" | "test-data" | "test_data" | "fixtures" | "__fixtures__" | "mock" | "mocks"
            | "__mocks__" | "snapshots" | "__snapshots__" => Self::Fixture,
            "example" | "examples" | "_examples" | "sample" | "samples" | "demo" | "demos" | "stories"
            | "playground" | "bench" | "benches" | "benchmark" | "benchmarks" => Self::Example,
            "doc" | "docs" | "documentation" | "website" | "www" | "versioned_docs" => Self::Docs,
            _ if name.ends_with("Tests") || name.ends_with(".Test") => Self::Test,
            _ => Self::Product,
        }
    }
}

/// The name of what a test is about, if the file is named as a test: `kiln` for `test_kiln.py`.
#[rustfmt::skip]
pub fn tested_name(path: &str) -> Option<&str> {
    const ENDINGS: [&str; 10] =
        ["_test", "_tests", ".test", "-test", "_spec", ".spec", "-spec", "Test", "Tests", "Spec"];
    let stem = path::stem(path);
    stem.strip_prefix("test_").or_else(|| ENDINGS.iter().find_map(|end| stem.strip_suffix(end)))
}

fn is_named_as_test(path: &str) -> bool {
    // An `ApiSpec` is as often the product's.
    tested_name(path).is_some() && !path::stem(path).ends_with("Spec")
        || matches!(path::stem(path), "conftest" | "tests")
}

/// Whether the name is that of a file that a tool writes: a lock file, a bundle, protobuf's output.
#[rustfmt::skip]
pub fn is_generated(path: &str) -> bool {
    const ENDINGS: [&str; 12] = [
        "-lock", ".lock", "-shrinkwrap", ".min", ".bundle", ".generated", ".Designer", ".pb",
        ".pb.gw", "_pb", "_pb2", "_pb2_grpc",
    ];
    let (is_data, stem) = (FileKind::of(path) != Some(FileKind::Code), path::stem(path));
    // `file-lock.js` is somebody's code.
    let endings = &ENDINGS[if is_data { 0 } else { 3 }..];
    matches!(extension(path), "lock" | "lockb" | "sum" | "map")
        || endings.iter().any(|end| stem.ends_with(end))
}

/// What follows the last dot of the file's name.
pub fn extension(path: &str) -> &str {
    path::split_at_last(path::file_name(path), b'.').map_or("", |(_, extension)| extension)
}

#[test]
fn a_path_tells_the_role() {
    for (path, role) in [
        ("src/kiln.rs", Role::Product),
        ("src/main/java/com/example/Kiln.java", Role::Product),
        ("app/src/docs/render.ts", Role::Product),
        ("src/ApiSpec.cs", Role::Product),
        ("src/test/java/com/example/Helper.java", Role::Test),
        ("src/kiln_test.go", Role::Test),
        ("Kiln.Tests/Helper.cs", Role::Test),
        ("tests/fixtures/test_a.py", Role::Fixture),
        ("examples/shop/test/a.test.ts", Role::Example),
        ("www/src/page.tsx", Role::Docs),
    ] {
        assert_eq!(Role::of(path), role, "{path}");
    }
}

#[test]
fn a_name_tells_the_kind() {
    let kinds = ["a.cts", "a.R", "CMakeLists.txt", "Dockerfile.dev", "build.md", "run"];
    let (code, config) = (Some(FileKind::Code), Some(FileKind::Config));
    assert_eq!(
        kinds.map(FileKind::of),
        [code, code, config, config, Some(FileKind::Document), None]
    );
    let generated = ["package-lock.json", "go.sum", "a.min.js", "file-lock.js"];
    assert_eq!(generated.map(is_generated), [true, true, true, false]);
}
