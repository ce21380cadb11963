//! Hashes of what a scan writes.

use std::fmt::Write;

use sha2::{Digest, Sha256};

/// An entry's `fingerprint`, in the form that RepoOrch validates.
pub(super) fn of_facts(facts: &str) -> String {
    format!("sha256:{}", hex(&Sha256::digest(facts)))
}

/// Enough of a hash to tell whether a text that we wrote is still as we wrote it.
///
/// Carriage returns are left out, so that checkouts on Windows and Unix agree.
pub(super) fn of_text(text: &str) -> String {
    let text = text.replace('\r', "");
    hex(&Sha256::digest([b"\0", text.as_bytes(), &(text.len() as u64).to_le_bytes()].concat())[..8])
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut hex, byte| {
        _ = write!(hex, "{byte:02x}");
        hex
    })
}
