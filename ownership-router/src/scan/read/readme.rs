//! A repo's README and its other documents.

use plaintext::frontmatter::Frontmatter;
use plaintext::markdown::{self, BlockKind};
use plaintext::{Text, credentials};

use super::reader::Reader;
use crate::scan::facts::README;
use crate::scan::keywords::{self, Weight};
use crate::scan::profile::DocumentKind;

/// A paragraph with fewer words is a row of badges or a label.
const FEWEST_WORDS: usize = 3;

pub(super) fn read(reader: &mut Reader<'_>, file: &Text) {
    let body = body(reader, file);
    let facts = &mut reader.facts;
    // Redacted whole, because a block or a code span alone may lack the name that marks a secret.
    let body = facts.redact(&body, credentials::MARK);
    facts.key_files.insert(file.path().to_owned(), README.into());
    let mut headings = 0;
    for block in markdown::blocks(&body) {
        if matches!(block.kind, BlockKind::Code | BlockKind::Html) {
            continue;
        }
        let written = &body[block.range];
        let text = markdown::plain(written);
        let weight = match block.kind {
            BlockKind::Heading(_) => {
                headings += 1;
                if headings == 1 { Weight::Purpose } else { Weight::Heading }
            }
            // Further down, a paragraph is more likely to say how to build than what for.
            BlockKind::Paragraph
                if facts.introduction.is_none()
                    && headings <= 2
                    && !written.starts_with("[![")
                    && !written.starts_with("![")
                    && (text.split(' ').nth(FEWEST_WORDS - 1).is_some() || !text.is_ascii()) =>
            {
                facts.introduction = Some(text.clone());
                Weight::Purpose
            }
            _ => Weight::Mention,
        };
        // Code spans hold settings and commands, which nobody asks about by topic.
        text.split('`').step_by(2).for_each(|prose| keywords::weigh(facts, prose, weight));
    }
    reader.document(DocumentKind::Readme, body);
}

pub(super) fn read_other(reader: &mut Reader<'_>, file: &Text) {
    let body = body(reader, file);
    if let Some(title) = markdown::first_heading(&body) {
        keywords::weigh(&mut reader.facts, &title.text, Weight::Mention);
    }
    reader.document(DocumentKind::Doc, body);
}

pub(super) fn read_draft(reader: &mut Reader<'_>, file: &Text) {
    reader.document(DocumentKind::Draft, body(reader, file));
}

/// The text, with the title and description of any frontmatter in place of that.
fn body(reader: &Reader<'_>, file: &Text) -> String {
    let fields = Frontmatter::parse(file.path(), file.as_str(), reader.limits, &mut Vec::new());
    let title = fields.string("title").map(|title| format!("# {title}\n\n"));
    let description = fields.string("description").map(|text| format!("{text}\n\n"));
    [&title.unwrap_or_default(), &description.unwrap_or_default(), fields.body()].concat()
}
