//! Passwords that a program takes after a one-letter option, or inside a login.

use std::ops::Range;

use super::cues::Cues;
use super::values::{is_value, value_at};
use super::{in_word, is_blank, run_end};

/// How a program takes its password.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `-pSECRET`. A word after `-p` and a space is the name of a database.
    Attached,
    /// After this option, with or without a space.
    After(&'static str),
    /// `user/SECRET@host`.
    Login,
}

/// What prose writes after an option, and a manual in place of its value.
#[rustfmt::skip]
const NOT_PASSWORDS: [&str; 14] = [
    "flag", "option", "argument", "parameter", "switch", "with", "instead", "followed", "password",
    "passwd", "pass", "secret", "token", "stdin",
];
/// After a password, these go on with the command where another word would go on with a sentence.
#[rustfmt::skip]
const SUBCOMMANDS: [&str; 12] = [
    "ssh", "scp", "sftp", "rsync", "ping", "info", "get", "set", "keys", "monitor", "flushall",
    "shutdown",
];
/// Each program that [`find`] knows holds one of these.
#[rustfmt::skip]
static CUES: Cues = Cues::new(&[
    "sql", "mariadb", "sshpass", "mongo", "login", "-cli", "ldap", "pdp", "thin", "oci",
]);
/// A command is judged by this many bytes, which keeps the work linear.
const JUDGED: usize = 512;

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (before, word) in CUES.words(text) {
        let name = &text[word.clone()];
        let form = match (before, name) {
            (_, "mysql" | "mysqldump" | "mysqladmin" | "mysqlimport" | "mysqlcheck") => {
                Form::Attached
            }
            (_, "mariadb" | "mariadb-dump" | "mariadb-admin") => Form::Attached,
            (_, "sshpass" | "mongo" | "mongosh" | "mongodump" | "mongorestore") => {
                Form::After("-p")
            }
            ("docker" | "podman" | "buildah" | "skopeo" | "registry" | "az" | "oc", "login") => {
                Form::After("-p")
            }
            (_, "redis-cli" | "valkey-cli") => Form::After("-a"),
            (_, "sqlcmd") => Form::After("-P"),
            (_, "ldapsearch" | "ldapadd" | "ldapmodify") => Form::After("-w"),
            (_, "sqlplus" | "expdp" | "impdp") => Form::Login,
            ("oracle", "thin" | "oci" | "oci8") if text[word.end..].starts_with(':') => {
                found.extend(in_login(text, word.end + 1));
                continue;
            }
            _ => continue,
        };
        found.extend(password(text, name, word.end, form));
    }
    found
}

fn password(text: &str, program: &str, from: usize, form: Form) -> Option<Range<usize>> {
    let arguments = arguments(text, from);
    let word = |at: usize| arguments.get(at).map_or("", |range| &text[range.clone()]);
    let option = match form {
        Form::Login => return arguments.iter().take(2).find_map(|at| in_login(text, at.start)),
        Form::Attached => "-p",
        Form::After(option) => option,
    };
    // The rest of such a line belongs to the program that it runs, as in `sshpass -e ssh -p 22`.
    let own = if program == "sshpass" { 1 } else { arguments.len() };
    let at = (0..own).find(|&at| word(at).starts_with(option))?;
    let is_attached = word(at) != option;
    let start = match form {
        _ if is_attached => arguments[at].start + option.len(),
        Form::Attached => return None,
        _ => arguments.get(at + 1)?.start,
    };
    let (range, is_quoted) = value_at(text, start, false, JUDGED);
    let value = &text[range.clone()];
    let is_plain = |word: &str| {
        let word = word.trim_end_matches(['.', ',', ':', ')']);
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    let goes_on = |next: &str| is_plain(next) && !SUBCOMMANDS.contains(&next);
    let is_sentence = !is_attached
        && at == 0
        && is_plain(value)
        && (word(at + 1).ends_with(['.', ',']) || goes_on(word(at + 2)));
    // `docker run --name mysql -p3306:3306` publishes a port.
    let is_port =
        value.contains(':') && value.bytes().all(|b| b.is_ascii_digit() || b":.".contains(&b));
    let is_other = is_sentence || is_port || value.starts_with('-');
    (is_password(value, is_quoted) && (is_quoted || !is_other)).then_some(range)
}

/// The words from `from` to the end of the command.
fn arguments(text: &str, from: usize) -> Vec<Range<usize>> {
    let text = &text[..text.floor_char_boundary(from + JUDGED)];
    let (mut found, mut end) = (Vec::new(), from);
    loop {
        let start = run_end(text, end, is_blank);
        let continued = ["\\\n", "\\\r\n"].into_iter().find(|mark| text[start..].starts_with(mark));
        if let Some(mark) = continued {
            end = start + mark.len();
            continue;
        }
        let is_apart = start > end || text[..start].ends_with('\n');
        end = run_end(text, start, |byte| !byte.is_ascii_whitespace() && !b"`|;&".contains(&byte));
        if !is_apart || end == start {
            return found;
        }
        found.push(start..end);
    }
}

/// The password of the `user/password@host` at `start`.
fn in_login(text: &str, start: usize) -> Option<Range<usize>> {
    let slash = run_end(text, start, in_word);
    let is_login = slash > start && text[slash..].starts_with('/');
    let (mut range, is_quoted) = is_login.then(|| value_at(text, slash + 1, false, JUDGED))?;
    if !is_quoted {
        range.end = range.start + text[range.clone()].rfind('@')?;
    }
    is_password(&text[range.clone()], true).then_some(range)
}

fn is_password(value: &str, is_quoted: bool) -> bool {
    let is_variable =
        value.contains('_') && !value.contains(|c: char| c.is_lowercase() || c.is_numeric());
    is_value(value, is_quoted)
        && !is_variable
        && !NOT_PASSWORDS.iter().any(|word| word.eq_ignore_ascii_case(value))
}
