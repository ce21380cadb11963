//! What a name says about the value that it is given.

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
/// Their `…_KEY` is a secret, whatever it looks like.
#[rustfmt::skip]
const ISSUERS: [&str; 10] = [
    "stripe", "openai", "anthropic", "sendgrid", "mailgun", "twilio", "datadog", "aws", "license",
    "admin",
];

/// How sure it is, from the words before it, that a value is a secret.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Sign {
    /// Only a long value with digits counts: `TOKEN_PROD: …`, `/token/…`, `Bearer …`.
    Weak,
    /// So does a short one that mixes digits into its letters: `MAPS_KEY=…`.
    Slight,
    /// Anything but a plain word counts: `the password is …`, `Token: … and so on`.
    Fair,
    /// Any value counts: `PASSWORD=…`, `"token": "…"`.
    Strong,
}

/// `before` is the word before the name, as in `API key`.
pub(super) fn sign_of_name(name: &str, before: &str) -> Option<Sign> {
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
    let qualifier = if name.eq_ignore_ascii_case("key") && before.len() < 16 { before } else { "" };
    let spaced = words(qualifier) + " " + &words(name);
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

/// The words of `name` in lower case, with one space or more between them.
pub(super) fn words(name: &str) -> String {
    let (mut spaced, mut was_lower) = (String::new(), false);
    for c in name.chars() {
        if !c.is_ascii_alphabetic() || (was_lower && c.is_ascii_uppercase()) {
            spaced.push(' ');
        }
        spaced.extend(c.is_ascii_alphabetic().then(|| c.to_ascii_lowercase()));
        was_lower = c.is_ascii_lowercase();
    }
    spaced
}

pub(super) fn last_word(name: &str) -> String {
    words(name).split_whitespace().next_back().unwrap_or_default().to_owned()
}
