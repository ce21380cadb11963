//! One reader for each kind of descriptor. Each adds to the [`Facts`] of a repo.

mod api;
pub(super) mod catalog;
mod config;
pub(super) mod data;
mod deployment;
mod frameworks;
pub(super) mod hosts;
pub(super) mod manifest;
mod proto;
mod readme;
mod xml;

use plaintext::{FileError, Limits, Source, Text, Warning};

use super::facts::Facts;
use super::files::FileKind;
use super::keywords::{self, Weight};
use crate::ranking::profile::{Document, DocumentKind};

pub(super) struct Reader<'a> {
    source: &'a dyn Source,
    folder: &'a str,
    limits: &'a Limits,
    pub(super) facts: Facts,
    pub(super) documents: Vec<Document>,
    /// What the settings put before every route.
    pub(super) context_path: String,
    pub(super) warnings: Vec<Warning>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: &'a dyn Source, folder: &'a str, limits: &'a Limits) -> Self {
        let (facts, documents, context_path, warnings) = Default::default();
        Self { source, folder, limits, facts, documents, context_path, warnings }
    }

    pub(super) fn read(&mut self, file: Text, kind: FileKind) -> Result<(), FileError> {
        match kind {
            FileKind::Readme => readme::read(self, &file),
            FileKind::Doc => readme::read_other(self, &file),
            FileKind::Manifest => manifest::read(self, &file)?,
            FileKind::Catalog => catalog::read(self, &file)?,
            FileKind::Proto => proto::read(self, &file)?,
            FileKind::Data => data::read(self, &file)?,
            FileKind::Config if data::is_api(&file) => data::read(self, &file)?,
            FileKind::Config => config::read(self, &file),
            FileKind::Code(_) => {}
        }
        Ok(())
    }

    pub(super) fn document(&mut self, kind: DocumentKind, text: String) {
        let text = self.facts.words_of(&text);
        self.documents.push(Document { kind, text });
    }

    /// Takes in what a manifest or the catalog says that the repo is.
    fn describe(&mut self, name: &str, description: &str, labels: &[&str]) {
        self.facts.describe(description);
        keywords::weigh(&mut self.facts, description, Weight::Purpose);
        labels.iter().for_each(|label| keywords::weigh(&mut self.facts, label, Weight::Label));
        let text = format!("{description}\n{name}\n{}", labels.join("\n"));
        self.document(DocumentKind::Description, text);
    }
}
