//! A hash of the files that a scan reads, to notice when they change.

use std::fmt::Write;

use sha2::{Digest, Sha256};

const PREFIX: &str = "sha256:";
/// How many digits hash the files. The last 16 are a checksum, which tells our value from RepoOrch's.
const OWN_DIGITS: usize = 48;

#[derive(Default)]
pub(crate) struct Fingerprint(Sha256);

/// Whether a scan of ours wrote `fingerprint`. Another tool's cannot be compared.
pub(crate) fn is_ours(fingerprint: &str) -> bool {
    let own = fingerprint.strip_prefix(PREFIX).and_then(|digits| digits.get(..OWN_DIGITS));
    own.is_some_and(|digits| marked(digits) == fingerprint)
}

/// Enough of a hash to tell whether a text that we wrote is still as we wrote it.
pub(crate) fn of_text(text: &str) -> String {
    let mut fingerprint = Fingerprint::default();
    fingerprint.add("", text.as_bytes());
    hex(&fingerprint.0.finalize()[..8])
}

impl Fingerprint {
    /// Carriage returns are left out, so that checkouts on Windows and Unix agree.
    pub(crate) fn add(&mut self, path: &str, bytes: &[u8]) {
        self.0.update(path);
        self.0.update([0]);
        let (mut start, mut length) = (0, 0);
        for end in memchr::memchr_iter(b'\r', bytes).chain([bytes.len()]) {
            self.0.update(&bytes[start..end]);
            (start, length) = (end + 1, length + (end - start) as u64);
        }
        self.0.update(length.to_le_bytes());
    }

    pub(crate) fn finish(self) -> String {
        marked(&hex(&self.0.finalize()[..OWN_DIGITS / 2]))
    }
}

fn marked(digits: &str) -> String {
    format!("{PREFIX}{digits}{}", of_text(&format!("ownership-router {digits}")))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut hex, byte| {
        _ = write!(hex, "{byte:02x}");
        hex
    })
}
