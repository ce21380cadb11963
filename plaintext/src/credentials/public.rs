//! Random strings that open nothing: digests, public keys, and the ids of records and documents.

use std::ops::Range;

use super::in_word;

/// What marks a random string as public, at its start or earlier in the same word.
#[rustfmt::skip]
const PUBLIC_IN_WORD: [&str; 16] = [
    "sha1-", "sha256", "sha384", "sha512", "h1:", "base64,", "://docs.google.com/",
    "://drive.google.com/", "://groups.google.com/", "research.google.com/", "youtube.com/",
    "figma.com/", "notion.so/", "://www.google.com/", "gclid=", "fbclid=",
];
/// The same, as the word before it.
#[rustfmt::skip]
const PUBLIC_LABELS: [&str; 10] = [
    "sha256", "sha512", "hash", "digest", "checksum", "etag", "fingerprint", "ssh-rsa",
    "ssh-ed25519", "nistp256",
];
/// The kinds of record that APIs put before an id. Issuers put their own name before a key in the
/// same way, so a prefix that is not here counts as a key's.
const RECORD_KINDS: &str = "acc account acct addr agent app asset asst attempt ba batch call card \
    cart case category ch channel chat checkout client cn comment company contact conv coupon ctm \
    cus cust customer deployment device doc document dp du email entity entry env event evt fee \
    file folder group id ii il image img in inv invoice item job member message msg note obj order \
    ord org page pay payment payout person pi plan pm po post pri price prj pro prod product profile \
    proj project promo py quote rec record refund req request resp role room run sched seti shipment \
    shr si sku step sub subscription task team tenant thread ticket toolu tr trace transfer trx tx \
    txn txr user usr variant vs workspace ws";
/// After a record's kind, longer ones are mostly keys.
const LONGEST_ID: usize = 28;
/// Parts of an address which say that a random string after them opens something.
#[rustfmt::skip]
const SECRET_NAMES: [&str; 16] = [
    "key", "tok", "sec", "pass", "pat", "api", "auth", "login", "sess", "hook", "invit", "reset",
    "verif", "rpc", "live", "priv",
];

/// Whether the random string at `found` may be shown and stored.
pub(super) fn is_public(text: &str, found: &Range<usize>) -> bool {
    is_marked_public(text, found.start) || is_id(text, found)
}

/// Whether the random string at `start` is a digest, an embedded file, a public key or a link's id.
fn is_marked_public(text: &str, start: usize) -> bool {
    let near =
        text.ceil_char_boundary(start.saturating_sub(160))..text.floor_char_boundary(start + 7);
    let (lower, start) = (text[near.clone()].to_ascii_lowercase(), start - near.start);
    let word = lower[..start].rsplit(char::is_whitespace).next().unwrap_or_default();
    let label = lower[..start - word.len()].trim_end_matches([' ', '"', '\'', ':', '=']);
    PUBLIC_IN_WORD.iter().any(|mark| lower[start - word.len()..].contains(mark))
        || PUBLIC_LABELS.iter().any(|name| label.ends_with(name))
}

/// Whether a random string names a record: `price_…` by its kind, or a document by its address.
fn is_id(text: &str, found: &Range<usize>) -> bool {
    let names_secret = |name: &str| SECRET_NAMES.iter().any(|secret| name.contains(secret));
    let start = text.ceil_char_boundary(found.start.saturating_sub(300));
    let before = text[start..found.start]
        .rsplit(|c: char| c.is_whitespace() || "\"'`<(".contains(c))
        .next()
        .unwrap_or_default();
    // A key in an address stands in its query, after an API's version, or after a word that says so.
    let is_in_link = before.split_once("://").is_some_and(|(_, address)| {
        address.ends_with(['/', '-', '_'])
            && !address.contains(['?', '#', '@', '='])
            && !address.trim_end_matches('/').trim_end_matches(char::is_numeric).ends_with("/v")
            && !names_secret(&address.to_ascii_lowercase())
    });
    // The search for base64 finds the part after the underscore on its own.
    let word = text[start..found.end]
        .rsplit(|c: char| !c.is_ascii() || !in_word(c as u8))
        .next()
        .unwrap_or_default();
    is_in_link
        || word.rsplit_once('_').is_some_and(|(kind, id)| {
            let kind = kind.trim_end_matches('\\');
            id.len() <= LONGEST_ID && RECORD_KINDS.split(' ').any(|known| known == kind)
        })
}
