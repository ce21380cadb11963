//! What the index holds of a file. It is found by the look of each line, alike for all languages.

use orienteer_search::index::Schema;
use orienteer_search::words;
use plaintext::path;

/// The stemmed words of the text, with identifiers whole and in parts.
pub(super) const TEXT: usize = 0;
/// The same for the names that the file defines.
pub(super) const SYMBOLS: usize = 1;
/// The same for its path inside the repo.
pub(super) const PATH: usize = 2;
/// The [`key`] of its name, and its [`qualified_key`] if it declares a package.
pub(super) const NAME: usize = 3;
/// The [`key`] of each name that it defines.
pub(super) const DEFINED: usize = 4;
/// The [`phrases`] of its string literals.
pub(super) const PHRASES: usize = 5;

/// A longer file is data or generated, and only its path is indexed.
pub(super) const LONGEST_FILE: u64 = 1 << 20;

/// Raise the number with any change to what this file, or `terms`, makes of a text.
pub(super) fn schema() -> Schema {
    Schema::new("source", "2", 6)
}

/// Indexes `file`, whose first `prefix` bytes are its repo's folder.
#[cfg(feature = "scan")]
pub(super) fn file(
    source: &dyn plaintext::Source,
    file: &str,
    prefix: usize,
    document: &mut orienteer_search::index::Document<'_>,
) {
    use plaintext::{FileError, Text};

    use crate::ranking::evidence::terms::TERMS;
    use crate::ranking::file_kind::{self, FileKind};

    let add_words = |document: &mut orienteer_search::index::Document<'_>, field, text: &str| {
        TERMS.each_code_word(text, |word, _, _| {
            document.add_word(field, word, |word| Some(TERMS.stem(word)));
        });
    };
    let inner = &file[prefix..];
    add_words(document, PATH, inner.rsplit_once('.').map_or(inner, |(start, _)| start));
    document.add(NAME, &file_key(file));
    let text = match Text::read(source, file, LONGEST_FILE, &mut Vec::new()) {
        Ok(Some(text)) => text,
        Err(FileError::TooLarge { .. } | FileError::Damaged { .. }) => return,
        Ok(None) | Err(_) => return document.retry_later(),
    };
    add_words(document, TEXT, text.as_str());
    let kind = file_kind::of(file);
    if let Some(package) = package(file, text.as_str()) {
        document.add(NAME, &qualified_key(&package, file));
    }
    let is_catalogue = file.ends_with(".resx") || file.ends_with(".properties");
    for line in text.as_str().lines().map(str::trim).filter(|line| !is_comment(line)) {
        if let Some(name) = definition(line).filter(|_| kind == Some(FileKind::Code)) {
            document.add(DEFINED, &key(name));
            add_words(document, SYMBOLS, name);
        }
        let mut add_phrases =
            |text| phrases(text).iter().for_each(|phrase| document.add(PHRASES, phrase));
        match kind {
            _ if is_catalogue => add_phrases(line),
            Some(FileKind::Document) => {}
            _ => literals(line).filter(|text| text.contains(' ')).for_each(add_phrases),
        }
    }
}

/// An identifier in the form that its spellings share: `send_mail`, `sendMail` and `send-mail`.
pub(super) fn key(identifier: &str) -> String {
    words::fold(identifier).replace(['_', '-'], "")
}

/// The key of a file's name up to its first dot, so that `Kiln.Unix.cs` and `kiln.js` are `Kiln`.
pub(super) fn file_key(file: &str) -> String {
    key(path::file_name(file).split('.').next().unwrap_or_default())
}

/// The key of a file together with the parts of its package or namespace.
pub(super) fn qualified_key(package: &[impl AsRef<str>], file: &str) -> String {
    package.iter().map(|part| key(part.as_ref()) + ".").chain([file_key(file)]).collect()
}

/// The parts of the package or namespace that a file of the JVM or .NET declares.
#[cfg(feature = "scan")]
fn package<'a>(file: &str, text: &'a str) -> Option<Vec<&'a str>> {
    let (keyword, most) = match file.rsplit_once('.')?.1 {
        "java" | "kt" | "groovy" => ("package ", 1),
        // Scala may spread the name over several clauses.
        "scala" => ("package ", 8),
        "cs" | "fs" => ("namespace ", 1),
        _ => return None,
    };
    let clauses = text.lines().filter_map(|line| line.trim_start().strip_prefix(keyword));
    let names = clauses.filter_map(|rest| rest.trim_start().split([' ', ';', '{', '/']).next());
    let parts = names.filter(|name| *name != "object").take(most).flat_map(|name| name.split('.'));
    Some(Vec::from_iter(parts.map(|part| part.trim_matches('`')))).filter(|all| !all.is_empty())
}

/// Each run of three words, folded. A message that had values put into it still shares some.
pub(super) fn phrases(text: &str) -> Vec<String> {
    let text = words::fold(text);
    let all: Vec<_> =
        text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let says_enough =
        |run: &&[&str]| run.iter().filter(|word| !words::is_stop_word(word)).count() > 1;
    all.windows(3).filter(says_enough).map(|run| run.join(" ")).collect()
}

pub(super) fn is_in_identifier(c: char) -> bool {
    (c.is_alphanumeric() && !words::is_unspaced(c)) || c == '_'
}

pub(super) fn is_comment(line: &str) -> bool {
    ["//", "/*", "*", "# ", "-- ", "<!--"].iter().any(|mark| line.starts_with(mark))
}

/// The name of the type, function or member that a trimmed line of code defines.
pub(super) fn definition(line: &str) -> Option<&str> {
    // Go puts a method's receiver before its name.
    if let Some((_, rest)) = line.strip_prefix("func (").and_then(|rest| rest.split_once(')')) {
        return rest
            .trim_start()
            .split(|c| !is_in_identifier(c))
            .next()
            .filter(|name| !name.is_empty());
    }
    let line = line
        .strip_prefix("pub(")
        .and_then(|rest| rest.split_once(')'))
        .map_or(line, |(_, rest)| rest);
    let end = line.find(['(', '{', '=', ';', '"', '\'']).unwrap_or(line.len());
    let (head, tail) = line.split_at(end);
    // Type parameters follow the name, as in `Fire<T>(`.
    let head = head.trim_end();
    let head = if head.ends_with('>') {
        head.rsplit_once('<').map_or(head, |(name, _)| name)
    } else {
        head
    };
    let mut names =
        head.split(|c| !is_in_identifier(c)).filter(|word| !word.is_empty() && *word != "self");
    let first = names.clone().next()?;
    let is_keyword = |word: &str| {
        matches!(
            word,
            "class" | "interface" | "struct" | "enum" | "trait" | "type" | "object" | "record"
        ) || matches!(
            word,
            "def" | "defp" | "fn" | "fun" | "func" | "function" | "module" | "const"
        )
    };
    if names.clone().take(5).any(is_keyword) {
        return names.by_ref().skip_while(|word| !is_keyword(word)).find(|word| !is_keyword(word));
    }
    let is_statement =
        matches!(first, "if" | "else" | "for" | "foreach" | "while" | "switch" | "catch" | "try")
            || matches!(
                first,
                "return" | "new" | "await" | "match" | "using" | "synchronized" | "go" | "defer"
            );
    let is_member = matches!(first, "public" | "protected" | "private" | "internal")
        && !tail.starts_with(['=', ';']);
    let has_body =
        tail.starts_with('(') && tail.ends_with('{') && !head.contains('.') && !is_statement;
    let is_callback = tail.contains("=>") || tail.contains(['"', '\'']);
    (is_member || (has_body && !is_callback)).then(|| names.next_back()).flatten()
}

/// The text between each pair of like quotes.
#[cfg(feature = "scan")]
fn literals(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = line.find(['"', '\'', '`'])?;
        let (quote, rest) = (&line[start..=start], &line[start + 1..]);
        let (literal, rest) = rest.split_once(quote).unwrap_or((rest, ""));
        line = rest;
        Some(literal)
    })
}

#[test]
fn definitions_are_found_in_the_common_languages() {
    for (line, name) in [
        ("func (k *Kiln) openDamper(x int) {", "openDamper"),
        ("pub(crate) const fn open_damper<T>(x: T) {", "open_damper"),
        ("def self.open_damper(x)", "open_damper"),
        ("export default class Kiln extends Oven {", "Kiln"),
        ("export const openDamper = async () => {", "openDamper"),
        ("public static List<T> OpenDamper<T>(int x)", "OpenDamper"),
        ("static int open_damper(int x) {", "open_damper"),
        ("async openDamper(x) {", "openDamper"),
        ("private int heat = read();", ""),
        ("} else if (isHot(x)) {", ""),
        ("describe('the kiln', function () {", ""),
        ("kiln.openDamper(x);", ""),
    ] {
        assert_eq!(definition(line).unwrap_or_default(), name, "{line}");
    }
}
