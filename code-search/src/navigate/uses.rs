//! Where a name stands in code, and whether it can mean one definition and not its namesakes.

use std::fmt;

use orienteer_search::Analyzer;
use orienteer_search::index::Damaged;
use plaintext::kinds::{self, Language};
use plaintext::one_line;
use serde::Serialize;

use crate::Result;
use crate::code::{Code, identifiers};
use crate::files::Files;
use crate::files::fields::{self, TEXT};
use crate::outline::guess::{self, is_in_identifier};
use crate::outline::{Definition, Kind, Outline};
use crate::snapshot::Snapshot;

/// A line that defines or uses a name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reference {
    /// From the root.
    pub path: String,
    /// From 1.
    pub line: usize,
    /// The definition that the line is in, such as `Kiln.fire`.
    pub symbol: Option<String>,
    /// The line, trimmed. Credentials are redacted.
    pub text: String,
}

/// A member of a type.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub(super) owner: &'a str,
    pub(super) kind: Kind,
    /// The other types that have a member of its name.
    pub(super) rivals: &'a [&'a str],
}

/// Whether a name at some place means a certain member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Not,
    Perhaps,
    Surely,
}

/// A file that was read and outlined.
pub(super) struct Opened {
    pub(super) doc: u32,
    pub(super) language: Option<Language>,
    pub(super) code: Code,
    pub(super) outline: Outline,
}

/// The files of code that may hold `name`, in order.
pub(super) fn holders(files: &Files, name: &str) -> Result<Vec<u32>, Damaged> {
    let mut first = None;
    // The index has `load-config` as two identifiers.
    let longest = identifiers(name).max_by_key(|it| it.len()).unwrap_or_default();
    Analyzer::Code.each_word(longest, |word, _, _| {
        first.get_or_insert_with(|| Analyzer::Code.stem(word).into_owned());
    });
    let mut docs = match first {
        Some(term) => files.index.postings(TEXT, &term)?.iter().map(|it| it.doc).collect(),
        // The index leaves out such names as `is` and `x`.
        None => Vec::from_iter(0..files.len() as u32),
    };
    docs.retain(|&doc| (files.is_code(doc) || can_call(files.path(doc))) && !files.is_alias(doc));
    Ok(docs)
}

/// Whether a file that counts as settings is written in a language with names.
fn can_call(path: &str) -> bool {
    matches!(kinds::extension(path), "bzl" | "gemspec" | "gradle" | "kts" | "proto" | "sbt")
        || matches!(plaintext::path::file_name(path), "Gemfile" | "Jenkinsfile" | "Rakefile")
}

/// Those of `docs` that `is_wanted`, with their outlines.
pub(super) fn open(
    snapshot: &Snapshot,
    docs: &[u32],
    is_wanted: impl Fn(&Code) -> bool + Sync,
) -> Result<Vec<Opened>> {
    let read = |&doc: &u32| Some((doc, snapshot.code(doc).filter(&is_wanted)?));
    outlined(snapshot, Vec::from_iter(snapshot.options.read.map(docs, read)?.into_iter().flatten()))
}

pub(super) fn outlined(snapshot: &Snapshot, all: Vec<(u32, Code)>) -> Result<Vec<Opened>> {
    let outlines = snapshot.outlines(all.iter().map(|(doc, code)| (*doc, code)))?;
    let open = |((doc, code), outline)| Opened {
        doc,
        language: Language::of(snapshot.files.path(doc)),
        code,
        outline,
    };
    Ok(all.into_iter().zip(outlines).map(open).collect())
}

/// Whether `name` stands on a line that is not a comment. It spares most parses of a common word.
pub(super) fn may_use(code: &Code, name: &str) -> bool {
    let is_comment =
        |line: &str| guess::is_comment(line) && !line.starts_with('*') && !line.contains("*/");
    code.occurrences(name).any(|at| !is_comment(code.line(code.line_at(at)).trim_ascii()))
}

impl Opened {
    pub(super) fn definitions(&self, name: &str) -> impl Iterator<Item = &Definition> {
        self.outline
            .definitions
            .iter()
            .filter(move |it| it.kind != Kind::Impl && it.name(&self.code) == name)
    }

    /// The bytes at which `name` is used, or a name that an import gives it.
    pub(super) fn uses(&self, name: &str) -> Vec<usize> {
        let defined = Vec::from_iter(self.definitions(name).map(|it| it.name.start));
        let in_code = |name| self.code.occurrences(name).filter(move |at| self.is_code(*at, name));
        let mut uses =
            Vec::from_iter(in_code(name).filter(|at| defined.binary_search(at).is_err()));
        let aliases = Vec::from_iter(uses.iter().filter_map(|at| self.alias(*at, name)).take(8));
        uses.extend(aliases.into_iter().flat_map(in_code));
        uses.sort_unstable();
        uses
    }

    /// Whether the `name` at a byte is that name, and in code.
    fn is_code(&self, at: usize, name: &str) -> bool {
        let (before, after) = (&self.code.text[..at], &self.code.text[at + name.len()..]);
        if !self.outline.is_inert(at) {
            // `user$` and `$user` are names of their own.
            let has_sigil = before.ends_with('$') || after.starts_with('$');
            return !(has_sigil && self.language.is_some_and(Language::is_javascript));
        }
        // As in `format!("{heat:?}")`.
        self.language == Some(Language::Rust)
            && before.ends_with('{')
            && !before.ends_with("{{")
            && after.starts_with(['}', ':'])
            && !guess::is_comment(self.code.line(self.code.line_at(at)).trim_ascii())
    }

    /// The `other` of `import { name as other }`.
    fn alias(&self, at: usize, name: &str) -> Option<&str> {
        let rest = self.code.text[at + name.len()..].strip_prefix(" as ")?;
        let alias = rest.split(|c| !is_in_identifier(c)).next().filter(|it| it.len() > 1)?;
        let line = self.code.line(self.code.line_at(at)).trim().trim_end_matches(',');
        let is_import =
            ["import ", "from ", "use ", "pub use "].iter().any(|it| line.starts_with(it));
        (is_import || line.len() == name.len() + " as ".len() + alias.len()).then_some(alias)
    }

    /// The text before the receiver of the name at a byte, that receiver, and the mark between them.
    fn receiver(&self, at: usize) -> Option<(&str, &str, &str)> {
        // Two dots are a range or a spread.
        let before = Some(self.code.text[..at].trim_end()).filter(|it| !it.ends_with(".."))?;
        let mark = ["?.", ".", "::", "->"].into_iter().find(|mark| before.ends_with(mark))?;
        let before = before[..before.len() - mark.len()].trim_end();
        let (lead, receiver) = before.split_at(before.trim_end_matches(is_in_identifier).len());
        Some((lead, receiver, mark))
    }

    /// Whether the use at a byte is of what the file `home` defines outside of any type.
    pub(super) fn meaning_of_free(&self, at: usize, home: &str) -> Meaning {
        use Language::{C, Cpp, Rust};
        let Some((_, receiver, mark)) = self.receiver(at) else { return Meaning::Surely };
        match (self.language, mark) {
            // An arrow may also lead to a result's type.
            (Some(C | Cpp | Rust), ".") | (Some(C), "->") => Meaning::Not,
            _ if home.split(['/', '.']).any(|part| part == receiver) => Meaning::Surely,
            _ if matches!(receiver, "crate" | "super") || (receiver.is_empty() && mark != ".") => {
                Meaning::Surely
            }
            (Some(Rust), _) if receiver.starts_with(char::is_uppercase) => Meaning::Not,
            _ => Meaning::Perhaps,
        }
    }

    /// Whether the use at a byte is of `member`. In doubt it may be, as a lost use costs more.
    pub(super) fn meaning(&self, at: usize, member: &Member<'_>) -> Meaning {
        use Language::{CSharp, Go, Java, JavaScript, Php, Python, Ruby, Rust, TypeScript};
        let (Member { owner, rivals, kind }, language) = (*member, self.language);
        let perhaps = |can_be| if can_be { Meaning::Perhaps } else { Meaning::Not };
        let after = self.code.text[at..].trim_start_matches(is_in_identifier);
        let is_call = after.starts_with(['(', '<', ' ']);
        let around = self.outline.around(self.code.line_at(at)).and_then(|it| it.owner(&self.code));
        let has = |name: &str| self.code.occurrences(name).next().is_some();
        let in_type = || match around {
            Some(around) if around == owner => Meaning::Surely,
            _ => perhaps(has(owner) && around.is_none_or(|it| !rivals.contains(&it))),
        };
        let Some((lead, receiver, mark)) = self.receiver(at) else {
            return match language {
                // A field is also set by its name alone, as in `Kiln { heat: 3 }`.
                Some(Go | JavaScript | Php | Python | Rust | TypeScript) => {
                    perhaps(!kind.is_callable() && has(owner))
                }
                Some(CSharp | Ruby) => in_type(),
                _ if is_call || !kind.is_callable() => in_type(),
                _ => Meaning::Not,
            };
        };
        let is_like = |class: &str| {
            let (receiver, class) = (fields::key(receiver), fields::key(class));
            receiver.len() > 2 && (receiver.ends_with(&class) || class.ends_with(&receiver))
        };
        // In C#, a property is written as a type is.
        let is_type = receiver.starts_with(char::is_uppercase)
            && receiver.contains(char::is_lowercase)
            && !lead.ends_with('.')
            && language != Some(CSharp);
        let defines = |rival: &&str| self.definitions(rival).next().is_some();
        match receiver {
            _ if receiver == owner => Meaning::Surely,
            "self" | "this" | "Self" | "cls" | "static" if around.is_some() => in_type(),
            _ if is_type || rivals.contains(&receiver) => Meaning::Not,
            _ if is_like(owner) => Meaning::Surely,
            _ if rivals.iter().any(|rival| is_like(rival)) => Meaning::Not,
            // These languages call no field.
            _ if kind == Kind::Field
                && after.starts_with('(')
                && mark == "."
                && matches!(language, Some(Java | Rust)) =>
            {
                Meaning::Not
            }
            _ => perhaps(has(owner) || !rivals.iter().any(defines)),
        }
    }

    pub(super) fn reference(&self, files: &Files, at: usize) -> Reference {
        let line = self.code.line_at(at);
        let symbol = self.outline.around(line).map(|it| it.symbol(&self.code));
        let (path, text) =
            (files.path(self.doc).to_owned(), self.code.shown(line).trim().to_owned());
        Reference { path, line: line + 1, symbol, text }
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", one_line(&self.path), self.line)?;
        self.symbol.iter().try_for_each(|symbol| write!(f, " {}", one_line(symbol)))?;
        write!(f, ": {}", one_line(&self.text))
    }
}
