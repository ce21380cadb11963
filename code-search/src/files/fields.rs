//! What the index holds of a file.

use orienteer_search::index::{Document, Schema};
use orienteer_search::words;
use plaintext::kinds::{self, FileKind, Role};
use plaintext::{FileError, Source, path};

use super::phrases;
use crate::code::{Code, identifiers};
use crate::outline::{Kind, guess};

/// The stemmed words of the text, with identifiers whole and in parts.
pub(crate) const TEXT: usize = 0;
/// The same for the names that the file defines.
pub(crate) const SYMBOLS: usize = 1;
/// The same for its path.
pub(crate) const PATH: usize = 2;
/// The [`file_key`], the [`qualified_key`] if it declares a package, and a test's [`test_key`].
pub(crate) const NAME: usize = 3;
/// The [`key`] of each name that it defines, and the [`member_key`] of each member.
pub(crate) const DEFINED: usize = 4;
/// The [`phrases`] of its string literals.
pub(crate) const PHRASES: usize = 5;
pub(super) const COUNT: usize = 6;

const KINDS: [Option<FileKind>; 4] =
    [None, Some(FileKind::Code), Some(FileKind::Config), Some(FileKind::Document)];
const ROLES: [Role; 5] = [Role::Product, Role::Test, Role::Fixture, Role::Example, Role::Docs];

/// What holds of a file whatever is asked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traits {
    pub(crate) kind: Option<FileKind>,
    pub(crate) role: Role,
    /// A tool wrote it, or it is no text or an alias. It is never the place to change.
    pub(crate) is_generated: bool,
    pub(crate) is_vendored: bool,
    /// A symlink leads from it to another file that is searched.
    pub(crate) is_alias: bool,
}

impl Traits {
    pub(super) fn from_payload(payload: &[u8]) -> Self {
        let byte = |at: usize| usize::from(payload.get(at).copied().unwrap_or_default());
        let (kind, role) = (KINDS[byte(0) % KINDS.len()], ROLES[byte(1) % ROLES.len()]);
        Self { kind, role, is_generated: byte(2) != 0, is_vendored: false, is_alias: false }
    }

    fn payload(self) -> [u8; 3] {
        let kind = KINDS.iter().position(|kind| *kind == self.kind);
        let role = ROLES.iter().position(|role| *role == self.role);
        [kind.unwrap_or(0) as u8, role.unwrap_or(0) as u8, self.is_generated.into()]
    }
}

/// Raise the number with any change to what this module makes of a file.
pub(super) fn schema() -> Schema {
    Schema::new("source", "4", COUNT as u8)
}

pub(super) fn index(source: &dyn Source, file: &str, document: &mut Document<'_>) {
    let (kind, role, is_generated) =
        (FileKind::of(file), Role::of(file), kinds::is_generated(file));
    let mut traits = Traits { kind, role, is_generated, is_vendored: false, is_alias: false };
    add_words(document, PATH, &path::join(path::parent(file), path::stem(file)));
    document.add(NAME, &file_key(file));
    kinds::tested_name(file).into_iter().for_each(|name| document.add(NAME, &test_key(name)));
    // Generated code is indexed, for its definitions and uses. Lock files and maps are not.
    match (!is_generated || kind == Some(FileKind::Code)).then(|| Code::read(source, file)) {
        Some(Ok(Some(code))) if is_minified(&code, kind) => traits.is_generated = true,
        Some(Ok(Some(code))) => {
            traits.is_generated |= says_generated(&code);
            traits.kind = if code.is_script() { Some(FileKind::Code) } else { kind };
            add_text(document, file, &code.without_credentials(), traits.kind);
        }
        Some(Err(FileError::Damaged { .. })) => traits.is_generated = true,
        None | Some(Err(FileError::TooLarge { .. })) => {}
        Some(Ok(None) | Err(_)) => document.retry_later(),
    }
    document.set_payload(&traits.payload());
}

fn add_text(document: &mut Document<'_>, file: &str, code: &Code, kind: Option<FileKind>) {
    add_words(document, TEXT, &code.text);
    if let Some(package) = package(file, code) {
        document.add(NAME, &qualified_key(&package, file));
    }
    for definition in guess::definitions(file, code).iter().filter(|it| it.kind != Kind::Impl) {
        let name = definition.name(code);
        document.add(DEFINED, &key(name));
        definition.owner(code).iter().for_each(|it| document.add(DEFINED, &member_key(it, name)));
        add_words(document, SYMBOLS, name);
    }
    if kind != Some(FileKind::Document) {
        for text in code.lines().flat_map(|line| phrases::messages(file, line)) {
            phrases::each(text, |phrase| document.add(PHRASES, phrase.term().as_ref()));
        }
    }
}

fn add_words(document: &mut Document<'_>, field: usize, text: &str) {
    identifiers(text).for_each(|identifier| document.add_identifier(field, identifier));
}

/// Prose may have a paragraph a line.
fn is_minified(code: &Code, kind: Option<FileKind>) -> bool {
    kind != Some(FileKind::Document) && code.text.len() > 2000 + 300 * code.len()
}

/// Whether a comment at the top says that a tool wrote the file.
fn says_generated(code: &Code) -> bool {
    let comments = code.lines().take(12).map(str::trim).filter(|line| guess::is_comment(line));
    comments.map(str::to_ascii_lowercase).any(|line| {
        line.contains("@generated")
            || line.contains("<auto-generated")
            || (line.contains("generated") && line.contains("do not edit"))
    })
}

/// An identifier in the form that its spellings share: `send_mail`, `sendMail` and `send-mail`.
pub(crate) fn key(identifier: &str) -> String {
    match identifier.is_ascii() {
        true => {
            let kept = identifier.chars().filter(|c| !matches!(c, '_' | '-'));
            kept.map(|c| c.to_ascii_lowercase()).collect()
        }
        false => words::fold(identifier).replace(['_', '-'], ""),
    }
}

pub(crate) fn member_key(owner: &str, name: &str) -> String {
    key(owner) + "." + &key(name)
}

/// The key of a file's name up to its first dot, so that `Kiln.Unix.cs` and `kiln.js` are `Kiln`.
pub(crate) fn file_key(file: &str) -> String {
    key(path::file_name(file).trim_start_matches('.').split('.').next().unwrap_or_default())
}

/// The key that the tests of `name` have.
pub(crate) fn test_key(name: &str) -> String {
    "?".to_owned() + &file_key(name)
}

/// The key of a file together with the parts of its package or namespace.
pub(crate) fn qualified_key(package: &[impl AsRef<str>], file: &str) -> String {
    package.iter().map(|part| key(part.as_ref()) + ".").chain([file_key(file)]).collect()
}

/// What others call a file: its name, or its folder's if its own only marks it as that folder's.
pub(crate) fn module_name(file: &str) -> &str {
    let name = path::file_name(file).trim_start_matches('.').split('.').next().unwrap_or_default();
    let mut folders =
        path::parent(file).rsplit('/').filter(|it| !matches!(*it, "" | "src" | "lib"));
    match name {
        "index" | "mod" | "lib" | "main" | "__init__" => folders.next().unwrap_or(name),
        _ => name,
    }
}

/// The parts of the package or namespace that a file of the JVM or .NET declares.
fn package<'a>(file: &str, code: &'a Code) -> Option<Vec<&'a str>> {
    let (keyword, most) = match kinds::extension(file) {
        "java" | "kt" | "groovy" => ("package ", 1),
        // Scala may spread the name over several clauses.
        "scala" => ("package ", 8),
        "cs" | "fs" => ("namespace ", 1),
        _ => return None,
    };
    let clauses = code.lines().filter_map(|line| line.trim_start().strip_prefix(keyword));
    let names = clauses.filter_map(|rest| rest.trim_start().split([' ', ';', '{', '/']).next());
    let parts = names.filter(|name| *name != "object").take(most).flat_map(|name| name.split('.'));
    Some(Vec::from_iter(parts.map(|part| part.trim_matches('`')))).filter(|all| !all.is_empty())
}
