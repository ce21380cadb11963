//! What the index of pages holds, and telling whether a stored one was made the same way.

use std::fmt::Write;
use std::sync::LazyLock;

use orienteer_search::index::{Document, Schema, term_hash};
use orienteer_search::words;
use plaintext::{Limits, Text};

use crate::pages::Page;
use crate::terms::{IN_LABEL, each_token, key};

/// The fields of the index.
pub(super) const BODY: usize = 0;
pub(super) const LABEL: usize = 1;

/// Raise this when a file comes to give another body, label, warning or term, and no sample shows it.
const REVISION: u32 = 2;

/// What these give is part of the schema. So most changes to parsing or analysis, and a host's update
/// of the stemmers, retire stored indexes with no one having to remember.
const SAMPLES: [(&str, &str); 4] = [
    (
        "wiki/a.md",
        "---\ntitle: Kilns\ntags: [x/y]\naliases: Oven\nsupersedes: z\n---\n# Firing ~~old~~\n\
         key:: value\n\nShe gave `userId` order.created C++ generously on 2026-03-01 in v1.2.3: \
         [see](b.md) ![[c]] %%hidden%% <!-- no --> <b>bold</b>\n\n!!! note \"Cerámica Straße\"\n\
         TOKEN=blue-mug-7 глиняными κεραμικών والفخاريات बर्तनों 窯の温度",
    ),
    ("b.mdx", "import A from 'a'\n\n<Tab label=\"Glaze\">\nOrganization {1 + 1}\n</Tab>"),
    ("c.rst", "Clay\n====\n\n.. note:: Wedge :ref:`it <there>`\n\n== ==\nA  B\n== ==\n1  2\n== =="),
    ("d.adoc", "= Slip\n:toc:\n\nNOTE: Sieve link:e.html[it]\n\n|===\n|A |B\n\n|1\n|2\n|==="),
];

static SAMPLED: LazyLock<String> = LazyLock::new(|| {
    let (mut found, mut warnings) = (String::new(), Vec::new());
    for (path, text) in SAMPLES {
        let text = Text::decode(path, text.as_bytes().to_vec(), &mut warnings).ok();
        let page = text.and_then(|text| Page::new(text, &Limits::default(), &mut warnings));
        for text in page.iter().flat_map(|page| [page.body(), page.label()]) {
            found.push_str(text);
            each_token(text, |token, at| _ = write!(found, " {at} {:?}", key(token)));
        }
    }
    found + &warnings.len().to_string()
});

pub(super) fn schema(limits: &Limits) -> Schema {
    let (release, sampled) = (env!("CARGO_PKG_VERSION"), &*SAMPLED);
    let analysis = format!("{release} {REVISION} {} {} {sampled}", limits.note_bytes, limits.depth);
    Schema::new("pages", &analysis, 2)
}

/// Counts the terms of a page, and adds the hash and offset of each to `tokens`.
pub(super) fn add_terms(
    page: &Page,
    document: &mut Document<'_>,
    mut tokens: Option<&mut Vec<(u64, u32)>>,
) {
    for (field, text) in [(BODY, page.body()), (LABEL, page.label())] {
        each_token(text, |token, at| {
            // Characters and pairs are their own keys, and too many to be worth remembering twice.
            let hash = if token.chars().next().is_some_and(words::is_unspaced) {
                document.add(field, token);
                tokens.is_some().then(|| term_hash(token))
            } else {
                document.add_word(field, token, key)
            };
            if let (Some(tokens), Some(hash)) = (&mut tokens, hash) {
                tokens.push((hash, if field == LABEL { IN_LABEL } else { at as u32 }));
            }
        });
    }
}
