//! What the readers of one repo's descriptors share.

use plaintext::{Limits, Source, Warning};

use crate::scan::facts::Facts;
use crate::scan::keywords::{self, Weight};
use crate::scan::profile::{Document, DocumentKind};

pub(in crate::scan) struct Reader<'a> {
    pub(super) source: &'a dyn Source,
    pub(super) folder: &'a str,
    pub(super) limits: &'a Limits,
    pub(in crate::scan) facts: Facts,
    pub(in crate::scan) documents: Vec<Document>,
    /// What the settings put before every route.
    pub(in crate::scan) context_path: String,
    pub(in crate::scan) warnings: Vec<Warning>,
}

impl<'a> Reader<'a> {
    pub(in crate::scan) fn new(
        source: &'a dyn Source,
        folder: &'a str,
        limits: &'a Limits,
    ) -> Self {
        let (facts, documents, context_path, warnings) = Default::default();
        Self { source, folder, limits, facts, documents, context_path, warnings }
    }

    pub(in crate::scan) fn document(&mut self, kind: DocumentKind, text: String) {
        self.documents.push(Document { kind, text });
    }

    /// Takes in what a manifest or the catalog says that the repo is.
    pub(super) fn describe(&mut self, name: &str, description: &str, labels: &[&str]) {
        self.facts.describe(description);
        keywords::weigh(&mut self.facts, description, Weight::Purpose);
        labels.iter().for_each(|label| keywords::weigh(&mut self.facts, label, Weight::Label));
        let text = format!("{description}\n{name}\n{}", labels.join("\n"));
        self.document(DocumentKind::Description, text);
    }
}
