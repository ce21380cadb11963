//! Values that are credentials because of the name that they are given.

use std::ops::Range;

use super::cues::Cues;
use super::declarations::declared;
use super::literals::holds_secret;
use super::names::{Sign, sign_of_name};
use super::pairs::paired;
use super::sql::{identified_by, is_in_statement};
use super::values::{JUDGED, is_secret, value_at, whole};
use super::{in_word, is_blank, is_placeholder, run_end};

/// Each word that [`find`] asks about holds one of these.
#[rustfmt::skip]
static CUES: Cues = Cues::new(&[
    "key", "token", "secret", "pass", "pwd", "_pw", "credential", "auth", "pat", "sig", "-u",
    "bearer", "basic", "by",
]);

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    // Kept apart, since a name may stand between another and a value that is far from it.
    let (mut found, mut far) = (Vec::new(), Vec::new());
    for (before, word) in CUES.words(text) {
        let name = &text[word.clone()];
        let is_past = |found: &[Range<usize>]| found.last().is_none_or(|it| it.end <= word.start);
        if name.len() > 128 || !is_past(&found) {
            continue;
        }
        found.extend(match name {
            "-u" | "--user" => login(text, word.end),
            "Bearer" | "bearer" | "Basic" => after_scheme(text, word, before),
            "BY" | "by" => identified_by(text, word),
            _ => {
                let Some(sign) = sign_of_name(name, before) else { continue };
                // A bare `key` is that of a map.
                if is_past(&far) && (sign > Sign::Weak || !name.eq_ignore_ascii_case("key")) {
                    far.extend(paired(text, word.clone(), sign));
                    if let Some(value) = declared(text, word.clone(), before) {
                        let written = &text[value.literal.inside.clone()];
                        let is_secret = holds_secret(name, sign, written, value.role);
                        far.extend(is_secret.then(|| value.literal.whole(text)));
                        if value.is_code {
                            continue;
                        }
                    }
                }
                assigned(text, word, sign)
            }
        });
    }
    found.append(&mut far);
    found
}

/// The secret that follows the name at `name`, with no more than an operator between them.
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
    // After `let` or `pub`, what has no quotes is a type or an expression.
    let is_code = !is_quoted && (is_spaced || rest.starts_with(':')) && is_declared(before);
    let is_number = text[value.clone()].bytes().all(|byte| byte.is_ascii_digit());
    let sign = if is_code && !is_number { Sign::Weak } else { sign };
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
    (!is_map_key && is_secret(&text[value.clone()], is_quoted, sign))
        .then(|| whole(text, start, in_query, value))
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

fn is_declared(before: &str) -> bool {
    let mut words = before.strip_suffix(' ').unwrap_or_default().rsplit([' ', '\t', '\n', '(']);
    matches!(words.next(), Some("let" | "mut" | "const" | "pub" | "crate)" | "super)"))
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
    // In a regular expression, `(?-u:` and `(?-u)` are flags.
    if text[from..].starts_with([':', ')']) {
        return None;
    }
    let (login, _) = value_at(text, run_end(text, from, is_blank), false, JUDGED);
    let (user, password) = text[login.clone()].split_once(':')?;
    let is_other = user.contains(['$', '(']) || password.starts_with('/') || user == password;
    (!is_other && password.parse::<u32>().is_err() && is_secret(password, true, Sign::Strong))
        .then(|| login.end - password.len()..login.end)
}
