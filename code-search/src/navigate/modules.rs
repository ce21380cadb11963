//! How one file's names reach another, as far as paths and imports tell.

use plaintext::kinds::{self, Language};
use plaintext::path;

use crate::code::{Code, identifiers};
use crate::files::fields;
use crate::outline::{Outline, guess};

/// Whether `user` is in a language that can name what `home` defines without a binding.
pub(super) fn can_see(user: &str, home: &str) -> bool {
    use Language::{C, Cpp, Java, JavaScript, Kotlin, Scala, TypeScript};
    let family = |language| match language {
        Cpp => C,
        Kotlin | Scala => Java,
        TypeScript => JavaScript,
        other => other,
    };
    match (Language::of(user).map(family), Language::of(home).map(family)) {
        (Some(user), Some(home)) => user == home,
        // Any other file may be a template.
        (None, Some(_)) => !matches!(
            kinds::extension(user),
            "bash"
                | "bat"
                | "cmd"
                | "css"
                | "less"
                | "ps1"
                | "sass"
                | "scss"
                | "sh"
                | "sql"
                | "zsh"
        ),
        (_, None) => true,
    }
}

/// Whether `user` needs no import for what `home` defines.
pub(super) fn shares_package(user: &str, home: &str) -> bool {
    use Language::{C, CSharp, Cpp, Go, Java, Kotlin, Scala, Swift};
    matches!(Language::of(home), Some(C | Cpp | CSharp | Go | Java | Kotlin | Scala | Swift))
        && path::parent(user) == path::parent(home)
}

/// The name of the definition that a JavaScript module exports by default.
pub(super) fn default_export<'a>(path: &str, code: &'a Code, outline: &Outline) -> Option<&'a str> {
    Language::of(path).filter(|language| language.is_javascript())?;
    let (number, rest) = code.lines().enumerate().find_map(|(number, line)| {
        let mut starts = ["export default ", "module.exports = "].into_iter();
        Some((number, starts.find_map(|start| line.strip_prefix(start))?))
    })?;
    let defined = outline.definitions.iter().find(|it| it.lines.start == number && it.depth == 0);
    Some(defined.map_or(rest.trim_end_matches([';', ' ']), |it| it.name(code)))
}

/// The `name` of `import name from "./module"` or `const name = require("./module")`.
pub(super) fn default_import<'a>(code: &'a Code, module: &str) -> Option<&'a str> {
    code.lines().find_map(|line| {
        let (keyword, rest) = line.trim_start().split_once(' ')?;
        let is_required = matches!(keyword, "const" | "let" | "var") && rest.contains("= require(");
        let from = guess::literals(rest).next().filter(|_| keyword == "import" || is_required)?;
        let name = identifiers(rest).next().filter(|name| rest.starts_with(name))?;
        (fields::module_name(from) == module && name != "type").then_some(name)
    })
}
