//! Credentials that their shape gives away: issuers' prefixes, JWTs, private keys, passwords in
//! addresses, and long random strings.

use std::ops::Range;

use memchr::memmem;

use super::public::is_public;
use super::{alphanumeric_or, in_word, is_placeholder, run_end, runs};

/// What issuers put before their secrets, and the fewest characters that follow.
#[rustfmt::skip]
const PREFIXES: [(&str, usize); 52] = [
    ("sk_live_", 8), ("sk_test_", 8), ("rk_live_", 8), ("rk_test_", 8), ("whsec_", 16),
    ("ghp_", 16), ("gho_", 16), ("ghu_", 16), ("ghs_", 16), ("ghr_", 16), ("github_pat_", 16),
    ("glpat-", 16), ("gldt-", 16), ("glrt-", 16), ("glptt-", 16), ("glsa_", 24),
    ("xoxa-", 10), ("xoxb-", 10), ("xoxp-", 10), ("xoxr-", 10), ("xoxs-", 10), ("xapp-", 16),
    ("sk-", 20), ("hf_", 30), ("gsk_", 30), ("r8_", 30), ("npm_", 30), ("pypi-", 40),
    ("rubygems_", 40), ("dckr_pat_", 20), ("AIza", 30), ("GOCSPX-", 20), ("ya29.", 20),
    ("SG.", 40), ("key-", 32), ("xkeysib-", 40), ("shpat_", 30), ("shpss_", 30), ("shpca_", 30),
    ("sq0atp-", 20), ("sq0csp-", 20), ("dop_v1_", 40), ("doo_v1_", 40), ("dapi", 32),
    ("hvs.", 20), ("lin_api_", 30), ("ntn_", 30), ("sbp_", 30), ("sntrys_", 30), ("PMAK-", 40),
    ("ATATT", 30), ("AGE-SECRET-KEY-", 40),
];
/// For each first byte of a key, a bit for each second one.
static KEY_STARTS: [u128; 128] = {
    const fn add(starts: &mut [u128; 128], start: &str) {
        starts[start.as_bytes()[0] as usize] |= 1 << start.as_bytes()[1];
    }
    let (mut starts, mut at) = ([0; 128], 0);
    while at < PREFIXES.len() {
        add(&mut starts, PREFIXES[at].0);
        at += 1;
    }
    // AWS's keys, and JWTs.
    add(&mut starts, "AKIA");
    add(&mut starts, "ASIA");
    add(&mut starts, "eyJ");
    starts
};
/// Whoever knows the rest of one of these addresses can post to it.
const WEBHOOKS: [&str; 4] = [
    "hooks.slack.com/services/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "api.telegram.org/bot",
];
/// Shorter random strings are mostly the ids of records.
const SHORTEST_RANDOM: usize = 24;

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // Setting up these searches costs more than reading a short text.
    if text.contains(['/', '@']) {
        found.extend(passwords_in_addresses(text).chain(webhooks(text)));
    }
    let mut from = 0;
    while let Some((block, is_private)) = next_pem_block(text, from) {
        find_keys(text, from..block.start, &mut found);
        from = block.end;
        found.extend(is_private.then_some(block));
    }
    find_keys(text, from..text.len(), &mut found);
    found
}

/// Whether a term of an index, which has lost its case and separators, was probably a key.
pub fn is_folded_key(term: &str) -> bool {
    let bytes = term.as_bytes();
    let digit_runs = runs(term, |byte| byte.is_ascii_digit()).count();
    let has_prefix = |(prefix, fewest): &(&str, usize)| {
        let prefix = prefix.replace(['_', '-', '.'], "").to_ascii_lowercase();
        prefix.len() > 2 && term.strip_prefix(&prefix).is_some_and(|rest| rest.len() >= *fewest)
    };
    bytes.len() >= 16
        && bytes.iter().all(u8::is_ascii_alphanumeric)
        && !bytes.iter().all(u8::is_ascii_hexdigit)
        && ((digit_runs >= 4 && bytes.len() >= SHORTEST_RANDOM)
            || (digit_runs > 0 && (term.starts_with("akia") || PREFIXES.iter().any(has_prefix))))
}

/// The [`runs`] of at least `shortest` bytes. Looking that far ahead skips most of a text unread.
fn long_runs(
    text: &str,
    shortest: usize,
    accept: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let mut start = end;
        while let Some(gap) =
            text.as_bytes().get(start..start + shortest)?.iter().rposition(|it| !accept(*it))
        {
            start += gap + 1;
        }
        end = run_end(text, start + shortest, &accept);
        Some(start..end)
    })
}

fn find_keys(text: &str, part: Range<usize>, found: &mut Vec<Range<usize>>) {
    static IN_TOKEN: [bool; 256] = alphanumeric_or(b"_-\\.+/");
    for run in long_runs(&text[part.clone()], 14, |byte| IN_TOKEN[usize::from(byte)]) {
        let start = part.start + run.start;
        let token = &text[start..part.start + run.end];
        let shifted = |range: Range<usize>| start + range.start..start + range.end;
        found.extend(issued_keys(token).map(shifted));
        let has = |class: fn(&u8) -> bool| token.as_bytes().iter().any(class);
        if token.len() >= SHORTEST_RANDOM && has(u8::is_ascii_digit) && has(u8::is_ascii_uppercase)
        {
            let random = random_strings(token).into_iter().map(shifted);
            found.extend(random.filter(|range| !is_public(text, range)));
        }
    }
}

/// The keys in `token` that start as some issuer's do.
fn issued_keys(token: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut done) = (token.as_bytes(), 0);
    let may_start = |(pair, _): &(&[u8], _)| KEY_STARTS[usize::from(pair[0])] >> pair[1] & 1 == 1;
    bytes.windows(2).zip(0..).filter(may_start).filter_map(move |(_, start): (_, usize)| {
        if start < done || bytes[..start].last().is_some_and(u8::is_ascii_alphanumeric) {
            return None;
        }
        let end = run_end(token, start, |byte| byte.is_ascii_alphanumeric());
        let (word, rest) = (&token[start..end], &token[start..]);
        let is_aws = word.len() == 20
            && (word.starts_with("AKIA") || word.starts_with("ASIA"))
            && !word.contains(char::is_lowercase);
        let is_jwt = word.starts_with("eyJ") && word.len() >= 10;
        let has_dots = is_jwt || ["SG.", "ya29.", "hvs."].iter().any(|p| rest.starts_with(p));
        if !(is_aws || is_jwt || has_known_prefix(rest)) {
            return None;
        }
        done = run_end(token, start, |byte| in_word(byte) || (has_dots && byte == b'.'));
        let key = token[start..done].trim_end_matches(['.', '\\']);
        (!is_jwt || key.contains('.')).then_some(start..start + key.len())
    })
}

fn has_known_prefix(text: &str) -> bool {
    let unescaped = || text.bytes().filter(|&byte| byte != b'\\');
    PREFIXES.iter().filter(|(prefix, _)| prefix.as_bytes()[0] == text.as_bytes()[0]).any(
        |&(prefix, fewest)| {
            if !unescaped().take(prefix.len()).eq(prefix.bytes()) {
                return false;
            }
            let body = unescaped().skip(prefix.len()).take(128);
            let body = body.take_while(|&byte| in_word(byte) || byte == b'.').map(char::from);
            let body: String = body.collect();
            // `npm_config_…` and `sk-learn-…` go on in words, and a key does not.
            let is_opaque = |piece: &str| {
                let has = |class: fn(&u8) -> bool| piece.as_bytes().iter().any(class);
                piece.len() >= 16
                    || (piece.len() >= 8 && has(u8::is_ascii_digit))
                    || (piece.len() >= 8 && has(u8::is_ascii_uppercase) && prefix.len() > 4)
            };
            body.len() >= fewest
                && !is_placeholder(&body)
                && body.split(['-', '_', '.']).any(is_opaque)
                && (prefix != "key-" || body.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        },
    )
}

/// Each random word of `token`, and the whole of it if it is base64 with its slashes.
fn random_strings(token: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for word in runs(token, in_word) {
        let text = &token[word.clone()];
        if is_random(text) || text.split(['-', '_']).any(is_random) {
            found.push(word);
        }
    }
    let in_base64 = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    for Range { mut start, mut end } in runs(token, in_base64) {
        // The folders of a path around it are not part of it.
        while let Some((folder, _)) = token[start..end].split_once('/')
            && !folder.contains(char::is_uppercase)
        {
            start += folder.len() + 1;
        }
        while let Some((kept, folder)) = token[start..end].rsplit_once('/')
            && !folder.contains(char::is_uppercase)
        {
            end = start + kept.len();
        }
        if is_random(&token[start..end]) {
            found.push(start..end);
        }
    }
    found
}

/// Whether `text` mixes digits and both cases as only a random generator does. A hash or UUID has
/// one case, and an identifier is mostly words.
fn is_random(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_ipfs_hash = bytes.len() == 46 && text.starts_with("Qm");
    let is_hash =
        is_ipfs_hash || text.trim_start_matches("0x").bytes().all(|b| b.is_ascii_hexdigit());
    if bytes.len() < SHORTEST_RANDOM || is_hash || !bytes.iter().any(u8::is_ascii_digit) {
        return false;
    }
    let is_hump = |pair: &&[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    let humps = bytes.windows(2).filter(is_hump).count();
    let words = runs(text, |byte| byte.is_ascii_lowercase())
        .filter(|run| run.len() >= 3 && text[run.clone()].contains(['a', 'e', 'i', 'o', 'u']));
    let in_words: usize = words.map(|run| run.len() + 1).sum();
    let separators = bytes.iter().filter(|byte| !byte.is_ascii_alphanumeric()).count();
    // A capital that starts a word, and a separator, begin no run of their own.
    let starts_run = |pair: &&[u8]| match pair[1] {
        b'0'..=b'9' => !pair[0].is_ascii_digit(),
        b'A'..=b'Z' => !pair[0].is_ascii_uppercase(),
        next => next.is_ascii_lowercase() && !pair[0].is_ascii_alphabetic(),
    };
    let run_count = 1 + bytes.windows(2).filter(starts_run).count();
    humps >= 2.max(bytes.len() / 16)
        && run_count * 10 >= bytes.len() * 3
        && in_words * 5 < bytes.len() * 2
        && separators * 8 < bytes.len()
}

/// The password in `scheme://user:password@host`, or a key that stands as the user.
fn passwords_in_addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    let ends_address = |c: char| c.is_whitespace() || "\"'`<>".contains(c);
    let with_scheme = memmem::find_iter(text.as_bytes(), "://").filter_map(move |at| {
        let start = at + 3;
        let rest = &text[start..text.floor_char_boundary(start + 512)];
        let address = rest.split(ends_address).next()?;
        let authority = address.split(['/', '?']).next()?;
        // A password may hold an unescaped slash, but `host:8080/@name` has none.
        let has_port = |(_, port): (&str, &str)| {
            port.starts_with(['$', '{']) || port.contains(']') || port.parse::<u16>().is_ok()
        };
        let end = authority.rfind('@').or_else(|| {
            authority.split_once(':').filter(|parts| !has_port(*parts)).and(address.find('@'))
        })?;
        match address[..end].split_once(':') {
            Some((user, _)) => Some(start + user.len() + 1..start + end),
            None if end >= 20 && address[..end].bytes().all(|b| b.is_ascii_alphanumeric()) => {
                Some(start..start + end)
            }
            None => None,
        }
    });
    // Go's MySQL driver has no scheme: `user:password@tcp(host)`.
    let without = memmem::find_iter(text.as_bytes(), "@tcp(").filter_map(move |end| {
        let login =
            text[text.ceil_char_boundary(end.saturating_sub(128))..end].rsplit(ends_address);
        let password = login.take(1).find_map(|login| login.rsplit_once(':'))?.1;
        Some(end - password.len()..end)
    });
    with_scheme.chain(without).filter(|range| !is_placeholder(&text[range.clone()]))
}

fn webhooks(text: &str) -> impl Iterator<Item = Range<usize>> {
    WEBHOOKS.into_iter().flat_map(move |address| {
        memmem::find_iter(text.as_bytes(), address).filter_map(move |at| {
            let start = at + address.len();
            let end = run_end(text, start, |byte| in_word(byte) || matches!(byte, b'/' | b':'));
            (end - start >= 20 && !is_placeholder(&text[start..end])).then_some(start..end)
        })
    })
}

/// The next `-----BEGIN …-----` block from `from` on, and whether it holds a private key.
fn next_pem_block(text: &str, from: usize) -> Option<(Range<usize>, bool)> {
    const BEGIN: &str = "-----BEGIN ";
    let start = from + memmem::find(&text.as_bytes()[from..], BEGIN.as_bytes())?;
    let in_label = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' ';
    let label_end = run_end(text, start + BEGIN.len(), in_label);
    let body = run_end(text, label_end, |byte| byte == b'-');
    let rest = &text[body..];
    let rest = &rest[..rest.find(BEGIN).unwrap_or(rest.len())];
    let is_base64 = |word: &str| word.len() >= 16 && !word.contains(['-', '.', '<']);
    let end = match rest.find("-----END ") {
        Some(at) => run_end(text, run_end(text, body + at + 5, in_label), |byte| byte == b'-'),
        // A block that was cut short ends with its base64.
        None => {
            let lines = rest.split_inclusive(char::is_whitespace);
            let lines = lines.take_while(|line| line.trim().is_empty() || is_base64(line.trim()));
            body + rest[..lines.map(str::len).sum()].trim_end().len()
        }
    };
    let has_key = text[body..end].split(['\\', ' ', '\n', '-']).any(is_base64);
    Some((start..end, has_key && text[start..label_end].contains("PRIVATE")))
}
