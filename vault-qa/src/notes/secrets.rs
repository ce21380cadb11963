//! Keeping credentials and private text out of what is written: notes and write-backs are meant to be committed.

use plaintext::{Text, credentials};

use crate::store::PageStore;
use crate::{Answer, Error, Insight, Result};

/// `answer` as it may be written into `note`. A host's own may rest on any file, and quote any line.
pub(super) fn fit_to_write(answer: &Answer, note: &str, store: &PageStore) -> Result<Answer> {
    let mut answer = redacted(answer, store);
    if !store.is_private(note) {
        if let Some(path) = answer.citations.iter().find(|path| store.is_private(path)) {
            return Err(Error::PrivateSource { path: path.clone() });
        }
        answer.reads.retain(|read| !store.is_private(&read.path));
    }
    Ok(answer)
}

/// `answer` with a mark in place of each credential in the texts that are written.
fn redacted(answer: &Answer, store: &PageStore) -> Answer {
    // A quote may hold a secret without what shows it to be one, such as one line of a private key.
    const SHORTEST: usize = 8;
    let limit = store.options().read.get_limits().note_bytes;
    let read = |path: &String| Text::read(store.source(), path, limit, &mut Vec::new()).ok()?;
    let mut known = Vec::new();
    for text in answer.citations.iter().filter_map(read) {
        let text = text.as_str();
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
