//! Values that are credentials because of the name that they are given.

use std::ops::Range;

use super::cues::Cues;
use super::{in_word, is_placeholder, run_end, runs};

/// A name that ends in one of these, in any case and with any separators, holds a secret.
#[rustfmt::skip]
const SECRET_ENDINGS: [&str; 16] = [
    "password", "passwd", "passphrase", "secret", "token", "credential", "credentials", "apikey",
    "secretkey", "accesskey", "privatekey", "accountkey", "masterkey", "signingkey",
    "encryptionkey", "secretkeybase",
];
/// A name with one of these as a word often holds a secret, and often something else.
#[rustfmt::skip]
const DOUBTFUL_WORDS: [&str; 14] = [
    "key", "keys", "auth", "authorization", "pat", "pass", "pw", "sig", "password", "secret",
    "secrets", "token", "tokens", "apikey",
];
/// With one of these as a word too, it holds something else.
#[rustfmt::skip]
const HARMLESS_WORDS: [&str; 22] = [
    "id", "name", "url", "uri", "file", "path", "hash", "type", "header", "endpoint", "public",
    "primary", "foreign", "cache", "idempotency", "partition", "sort", "routing", "task", "issue",
    "project", "object",
];
/// What a manual or a type declaration writes where the value would be.
#[rustfmt::skip]
const NOT_VALUES: [&str; 26] = [
    "true", "false", "null", "none", "undefined", "string", "number", "boolean", "bytes", "text",
    "required", "optional", "empty", "unset", "await", "include", "bearer", "basic", "read",
    "write", "redacted", "same-origin", "unchanged", "rotated", "expired", "unknown",
];
/// Their `…_KEY` is a secret, whatever it looks like.
#[rustfmt::skip]
const ISSUERS: [&str; 10] = [
    "stripe", "openai", "anthropic", "sendgrid", "mailgun", "twilio", "datadog", "aws", "license",
    "admin",
];
/// What starts a statement of SQL that sets a password.
#[rustfmt::skip]
const STATEMENTS: [&str; 8] = [
    "create user ", "alter user ", "create role ", "alter role ", "create login ", "alter login ",
    "set password ", "grant all ",
];
/// Each word that [`find`] asks about holds one of these.
#[rustfmt::skip]
static CUES: Cues = Cues::new(&[
    "key", "token", "secret", "pass", "pwd", "_pw", "credential", "auth", "pat", "sig", "-u",
    "bearer", "basic", "by",
]);
/// A value is judged by this many bytes, which keeps the work linear.
const JUDGED: usize = 256;

/// How sure it is, from the words before it, that a value is a secret.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Sign {
    /// Only a long value with digits counts: `TOKEN_PROD: …`, `/token/…`, `Bearer …`.
    Weak,
    /// So does a short one that mixes digits into its letters: `MAPS_KEY=…`.
    Slight,
    /// Anything but a plain word counts: `the password is …`, `Token: … and so on`.
    Fair,
    /// Any value counts: `PASSWORD=…`, `"token": "…"`.
    Strong,
}

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::<Range<usize>>::new();
    for (before, word) in CUES.words(text) {
        let name = &text[word.clone()];
        if name.len() > 128 || found.last().is_some_and(|last| word.start < last.end) {
            continue;
        }
        found.extend(match name {
            "-u" | "--user" => login(text, word.end),
            "Bearer" | "bearer" | "Basic" => after_scheme(text, word, before),
            "BY" | "by" => identified_by(text, word),
            _ => sign_of_name(name, before).and_then(|sign| assigned(text, word, sign)),
        });
    }
    found
}

/// `before` is the word before the name, as in `API key`.
fn sign_of_name(name: &str, before: &str) -> Option<Sign> {
    // `path`, `design` and `author` are common, and their cues only a part of a word.
    let is_plain = name.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    let is_known = |known: &[&str]| {
        known.iter().any(|it| {
            name.len() >= it.len() && name[name.len() - it.len()..].eq_ignore_ascii_case(it)
        })
    };
    if is_plain && !is_known(&SECRET_ENDINGS) && !is_known(&DOUBTFUL_WORDS) && !is_known(&["pwd"]) {
        return None;
    }
    let mut spaced = String::new();
    let qualifier = if name.eq_ignore_ascii_case("key") && before.len() < 16 { before } else { "" };
    let mut was_lower = false;
    for c in qualifier.chars().chain([' ']).chain(name.chars()) {
        if !c.is_ascii_alphabetic() || (was_lower && c.is_ascii_uppercase()) {
            spaced.push(' ');
        }
        spaced.extend(c.is_ascii_alphabetic().then(|| c.to_ascii_lowercase()));
        was_lower = c.is_ascii_lowercase();
    }
    let words: Vec<_> = spaced.split_whitespace().collect();
    let (joined, has) = (words.concat(), |list: &[&str]| words.iter().any(|w| list.contains(w)));
    if SECRET_ENDINGS.iter().any(|ending| joined.ends_with(ending))
        || matches!(words[..], [.., "pwd"] | [_, .., "pass" | "pw"] if name.contains('_') || words.len() == 1)
    {
        return Some(Sign::Strong);
    }
    let sign = match words[..] {
        _ if !name.ends_with("_KEY") => Sign::Weak,
        [.., issuer, _] if ISSUERS.contains(&issuer) => Sign::Strong,
        _ => Sign::Slight,
    };
    (has(&DOUBTFUL_WORDS) && !has(&HARMLESS_WORDS)).then_some(sign)
}

/// The secret that follows the name at `name`, in any of the ways to write an assignment.
fn assigned(text: &str, name: Range<usize>, sign: Sign) -> Option<Range<usize>> {
    let before = &text[text.ceil_char_boundary(name.start.saturating_sub(64))..name.start];
    let in_query = before.ends_with(['?', '&']);
    let after_name = run_end(text, name.end, |byte| b"\"'`*]".contains(&byte));
    let at = run_end(text, after_name, is_blank);
    let purpose = if sign == Sign::Strong && at > name.end { purpose(&text[at..]) } else { 0 };
    let (at, written) = (at + purpose, &text[name.clone()]);
    let rest = &text[at..];
    let ends_in = |ends: &[&str]| {
        let before = before.to_ascii_lowercase();
        ends.iter().any(|end| before.ends_with(end))
    };
    let is_password = written.eq_ignore_ascii_case("password");
    let is_sql = || {
        is_password
            && (written == "PASSWORD" || ends_in(&["with "]) || is_in_statement(text, name.start))
    };
    let (length, most) = match rest.as_bytes() {
        [b'=', b'=', ..] | [b':', b':' | b'/', ..] => return None,
        [b'=', b'>', ..] | [b':', b'=', ..] => (2, Sign::Fair),
        [b'=', ..] => (1, Sign::Strong),
        // The quote ends a string around a placeholder: `'<password>'`.
        [b'>', b'\'' | b'"' | b'`', ..] if !closes_element(rest) => return None,
        [b'>', ..] if before.ends_with('<') => (1, Sign::Strong),
        [b':' | b'|', ..] => (1, Sign::Fair),
        [b'/', ..] if at == name.end => (1, Sign::Weak),
        [b',', ..] if after_name > name.end => (1, Sign::Weak),
        [b'(', b'\'', ..] if is_sql() => (1, Sign::Strong),
        _ if at == after_name => return None,
        [b'\'' | b'"', ..] if is_sql() => (0, Sign::Strong),
        _ if rest.starts_with("is ") || rest.starts_with("is: ") => (3, Sign::Fair),
        _ if before.ends_with("ENV ") => (0, Sign::Strong),
        _ if rest.starts_with('-') => (0, Sign::Weak),
        _ if is_configured(before, rest) => (0, Sign::Strong),
        _ if written.starts_with("--") => (0, Sign::Fair),
        _ if written.contains('_') && ends_in(&["set ", "setx ", "setenv "]) => (0, Sign::Fair),
        _ => (0, Sign::Weak),
    };
    let skipped = run_end(text, at + length, |byte| byte == b'*');
    let start = run_end(text, skipped, is_blank);
    // `TOKEN= make` assigns nothing.
    if rest.starts_with('=') && at == name.end && length == 1 && start > skipped {
        return None;
    }
    let (value, is_quoted) = value_at(text, start, in_query || rest.starts_with('/'), JUDGED);
    // In a shell, backticks hold a command.
    if rest.starts_with("=`") && text[value.clone()].contains(' ') {
        return None;
    }
    let is_spaced = at > after_name && rest.starts_with('=');
    if !is_quoted && is_variable(before, is_spaced, &text[value.clone()], &text[value.end..]) {
        return None;
    }
    // `password: swordfish` alone on its line is a setting, not a sentence.
    let line_start = before.rsplit('\n').next().unwrap_or_default();
    let is_setting = rest.starts_with(':')
        && (purpose == 0 || is_password)
        && line_start.bytes().all(|byte| b" \t-*`.".contains(&byte) || byte.is_ascii_lowercase())
        && !line_start.trim_start_matches([' ', '\t', '-', '*']).contains(' ')
        && matches!(
            text[value.end..].trim_start_matches([' ', '`']).bytes().next(),
            None | Some(b'\r' | b'\n' | b'#')
        );
    let is_literal = is_quoted && length > 0 && !rest.starts_with('|') && most == Sign::Fair;
    let most = if is_setting || is_literal { Sign::Strong } else { most };
    let sign = if sign < most { sign } else { most };
    // A bare `key` is that of a map, unless an address carries it.
    let is_map_key = sign == Sign::Weak && written == "key" && !in_query && length != 3;
    (!is_map_key && is_secret(&text[value.clone()], is_quoted, sign)).then(|| match value.len() {
        length if length < JUDGED - 8 => value,
        _ => value_at(text, start, in_query, text.len()).0,
    })
}

/// Whether a program hands on a variable: `self.token = token`, `login(password=password)`.
fn is_variable(before: &str, is_spaced: bool, value: &str, after: &str) -> bool {
    #[rustfmt::skip]
    const DECLARED: [&str; 7] = ["let ", "mut ", "const ", "var ", "val ", "self.", "this."];
    const OPERATORS: [&str; 9] = [" or ", " in ", " if ", " {", " =", " &", " |", " ?", " ^"];
    if !value.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') {
        return false;
    }
    let is_argument = after.starts_with([',', ')']) || after.starts_with(" or ");
    let names_secret = sign_of_name(value, "") == Some(Sign::Strong);
    let is_statement = is_argument
        || after.starts_with(';')
        || OPERATORS.iter().any(|operator| after.starts_with(operator))
        || DECLARED.iter().any(|keyword| before.ends_with(keyword));
    if is_spaced { is_statement || names_secret } else { is_argument && names_secret }
}

/// Whether `value` is a call, an index or a path of names: `read(`, `$config[`, `Env::TOKEN`.
fn is_expression(value: &str) -> bool {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    // A password may have a bracket after its digits, but hardly a dot too.
    let is_member = |name: &str| {
        !name.starts_with(|c: char| c.is_ascii_digit())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let value = value.trim_start_matches(['$', '&', '!']).replace("->", ".").replace("::", ".");
    match value.split_once(['(', '[', '<', '{']) {
        Some((path, _)) if path.contains('.') => path.split('.').all(is_member),
        Some((name, _)) => is_name(name),
        None => value.contains('.') && value.split('.').all(is_name),
    }
}

fn closes_element(rest: &str) -> bool {
    rest[..rest.floor_char_boundary(JUDGED)].lines().next().is_some_and(|line| line.contains("</"))
}

/// The length of a `for staging` or `(staging)` that stands between a name and its `:` or `is`.
fn purpose(rest: &str) -> usize {
    if !["for ", "of ", "on ", "to ", "("].iter().any(|start| rest.starts_with(start)) {
        return 0;
    }
    let line = rest[..rest.floor_char_boundary(80)].lines().next().unwrap_or_default();
    let ends = [line.find(": "), line.find(":** "), line.find(" is ").map(|at| at + 1)];
    let is_short = |end: &usize| {
        let words = &line[..*end];
        words.split_whitespace().count() <= 4 && !words.contains(", ") && !words.contains(". ")
    };
    ends.into_iter().flatten().min().filter(is_short).unwrap_or(0)
}

/// Whether `rest` is the value in a command such as `aws configure set NAME VALUE`.
fn is_configured(before: &str, rest: &str) -> bool {
    // The name may be the end of a longer one, as in `profile.dev.aws_session_token`.
    let command = before.trim_end_matches(|c: char| !c.is_whitespace());
    if !command.ends_with("configure set ") && !command.ends_with("config set ") {
        return false;
    }
    let line = rest[..rest.floor_char_boundary(JUDGED)].split(['\n', '`']).next();
    let next = line.unwrap_or_default().split_whitespace().nth(1);
    next.is_none_or(|next| !next.starts_with(char::is_alphabetic))
}

fn is_in_statement(text: &str, at: usize) -> bool {
    let before = text[text.ceil_char_boundary(at.saturating_sub(JUDGED))..at].to_ascii_lowercase();
    let statement = before.rsplit([';', '`']).next().unwrap_or_default();
    let statement = statement.rsplit(". ").next().unwrap_or_default();
    STATEMENTS.iter().any(|start| statement.contains(start))
}

/// The password in `IDENTIFIED BY '…'`, or in `IDENTIFIED WITH plugin BY '…'`.
fn identified_by(text: &str, by: Range<usize>) -> Option<Range<usize>> {
    let before = &text[text.ceil_char_boundary(by.start.saturating_sub(64))..by.start];
    let mut words = before.split_whitespace().rev();
    let mut keyword = words.next()?;
    if words.next().is_some_and(|word| word.eq_ignore_ascii_case("with")) {
        keyword =
            words.next().filter(|word| word.eq_ignore_ascii_case("identified")).unwrap_or(keyword);
    }
    // In lower case these are everyday words.
    let is_sql = keyword == "IDENTIFIED"
        || (keyword.eq_ignore_ascii_case("identified") && is_in_statement(text, by.start));
    let (value, is_quoted) =
        is_sql.then(|| value_at(text, run_end(text, by.end, is_blank), false, JUDGED))?;
    let written = &text[value.clone()];
    // Oracle needs no quotes. A bare word may then be a keyword, as in `IDENTIFIED BY RANDOM PASSWORD`.
    let is_keyword = !is_quoted
        && ["password", "random", "values"].iter().any(|word| word.eq_ignore_ascii_case(written));
    let is_literal = is_quoted || is_in_statement(text, by.start);
    (!is_keyword
        && is_secret(written, is_quoted, if is_literal { Sign::Strong } else { Sign::Fair }))
    .then_some(value)
}

/// Whether `value` is more than a placeholder, a path or a piece of code.
pub(super) fn is_value(value: &str, is_quoted: bool) -> bool {
    is_secret(value, is_quoted, Sign::Strong)
}

/// The value that starts at `start`, less its quotes, and whether it had any.
pub(super) fn value_at(
    text: &str,
    start: usize,
    in_address: bool,
    longest: usize,
) -> (Range<usize>, bool) {
    let rest = &text[start..text.floor_char_boundary(start + longest)];
    let opened = rest.strip_prefix('\\').unwrap_or(rest);
    if let Some(quote) = opened.chars().next().filter(|c| "\"'`".contains(*c)) {
        let start = start + rest.len() - opened.len() + 1;
        let inside = opened[1..].split([quote, '\n']).next().unwrap_or_default();
        return (start..start + inside.trim_end_matches(['\\', '\r']).len(), true);
    }
    let ends =
        |c: char| c.is_whitespace() || "\"'`;|".contains(c) || (in_address && "&/#)".contains(c));
    let value = rest.split(ends).next().unwrap_or_default();
    let value = value.split("</").next().unwrap_or_default();
    let is_elided = value.ends_with("...");
    let trimmed = value.trim_end_matches(['.', ',', ')', ']', '}', '*', '\\', ':']);
    (start..start + if is_elided { value.len() } else { trimmed.len() }, false)
}

fn is_secret(value: &str, is_quoted: bool, sign: Sign) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let is_code = !is_quoted && is_expression(value);
    let is_message = value.ends_with('.') && value.split(' ').count() > 3;
    let is_place = ["./", "../", "~/", "http://", "https://"].iter().any(|p| value.starts_with(p))
        || (value.starts_with('/') && !value.contains(char::is_uppercase));
    if value.len() < 4
        || is_code
        || is_message
        || is_place
        || is_placeholder(value)
        || value.starts_with(char::is_whitespace)
        || NOT_VALUES.iter().any(|word| word.eq_ignore_ascii_case(value))
        || value.starts_with("Bearer ")
    {
        return false;
    }
    let is_mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) && value.is_ascii();
    match sign {
        Sign::Strong => true,
        Sign::Fair => {
            let has_symbol = value.trim_end_matches(['!', '?']).contains(['!', '@', '#', '$', '%']);
            let is_long = value.len() >= 20 && value.bytes().all(|b| b.is_ascii_alphanumeric());
            let is_measure = value.starts_with(|c: char| c.is_ascii_digit()) && value.len() < 10;
            let is_term = value.len() < 7 || value.ends_with("-encoded") || value.contains(' ');
            ((is_mixed && !is_measure) || has_symbol || is_long) && !is_term
        }
        Sign::Slight => {
            // `cart_v2`, `SHOP-124` and `id_ed25519` are names.
            let is_jumbled = |piece: &str| {
                piece.len() >= 4
                    && piece.contains(char::is_numeric)
                    && piece.contains(char::is_alphabetic)
            };
            let is_short_key = value.len() >= 6
                && value.bytes().all(in_word)
                && !value.starts_with("id_")
                && value.split(['-', '_']).any(is_jumbled);
            is_short_key || is_secret(value, is_quoted, Sign::Weak)
        }
        Sign::Weak => {
            let in_key = |byte: u8| in_word(byte) || b"+/=.".contains(&byte);
            let is_opaque = |piece: &str| {
                let is_hex = piece.bytes().all(|byte| byte.is_ascii_hexdigit());
                piece.len() >= 12
                    && (is_hex || runs(piece, |byte| byte.is_ascii_digit()).count() > 2)
            };
            is_mixed
                && value.len() >= 16
                && value.bytes().all(in_key)
                && value.split(['-', '_', '.', '/']).any(is_opaque)
        }
    }
}

/// The value in `Bearer …` or `Authorization: Basic …`.
fn after_scheme(text: &str, scheme: Range<usize>, before: &str) -> Option<Range<usize>> {
    let is_header = before.eq_ignore_ascii_case("authorization");
    let start = run_end(text, scheme.end, is_blank);
    let end = run_end(text, start, |byte| in_word(byte) || b"+/=.~".contains(&byte));
    let value = text[start..end].trim_end_matches(['.', '\\']);
    let is_base64 = value.len() >= 12
        && value[1..].contains(char::is_uppercase)
        && value.contains(char::is_lowercase);
    let sign = if is_header { Sign::Fair } else { Sign::Weak };
    (start > scheme.end
        && (is_secret(value, false, sign) || (is_header && is_base64 && !is_placeholder(value))))
    .then_some(start..start + value.len())
}

/// The password in curl's `-u name:password`. Docker's `-u 1000:1000` has none.
fn login(text: &str, from: usize) -> Option<Range<usize>> {
    let (login, _) = value_at(text, run_end(text, from, is_blank), false, JUDGED);
    let (user, password) = text[login.clone()].split_once(':')?;
    let is_other = user.contains(['$', '(']) || password.starts_with('/') || user == password;
    (!is_other && password.parse::<u32>().is_err() && is_secret(password, true, Sign::Strong))
        .then(|| login.end - password.len()..login.end)
}

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}
