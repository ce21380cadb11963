//! Keeping credentials out of what is written: notes and write-backs are meant to be committed.

use plaintext::credentials;

use crate::{Answer, Insight, Vault};

/// `answer` with a mark in place of each credential in the texts that are written.
pub(super) fn redacted(answer: &Answer, vault: &Vault) -> Answer {
    // A quote may hold a secret without what shows it to be one, such as one line of a private key.
    const SHORTEST: usize = 8;
    let store = vault.store();
    let files = answer.citations.iter().filter_map(|path| store.files().position(path));
    let mut known = Vec::new();
    for page in files.filter_map(|file| store.read_page(file, &mut Vec::new())) {
        let text = page.written();
        let lines = credentials::find(text).into_iter().flat_map(|secret| text[secret].lines());
        // A plain word is a secret only where it is assigned as one.
        let is_telling =
            |line: &&str| line.len() >= SHORTEST && !line.chars().all(char::is_alphabetic);
        known.extend(lines.map(str::trim).filter(is_telling).map(str::to_owned));
    }
    let redact = |text: &mut String| {
        *text = credentials::redact(text).into_owned();
        for secret in &known {
            *text = text.replace(secret, credentials::MARK);
        }
    };

    let mut answer = answer.clone();
    redact(&mut answer.text);
    answer.needs.iter_mut().for_each(redact);
    answer.reads.iter_mut().for_each(|read| redact(&mut read.why));
    for insight in &mut answer.insights {
        match insight {
            Insight::Pitfall { description } => redact(description),
            Insight::Contract { name, rule, breaks_if } => {
                [name, rule, breaks_if].into_iter().for_each(redact)
            }
        }
    }
    answer
}
