//! One reader for each kind of descriptor. Each adds to the facts of a repo.

mod api;
pub(super) mod catalog;
mod config;
pub(super) mod data;
mod deployment;
pub(super) mod manifest;
mod proto;
pub(super) mod reader;
mod readme;

use plaintext::{FileError, Text};

use self::reader::Reader;
use crate::scan::listing::FileKind;

pub(super) fn descriptor(
    reader: &mut Reader<'_>,
    file: &Text,
    kind: FileKind,
) -> Result<(), FileError> {
    match kind {
        FileKind::Readme => readme::read(reader, file),
        FileKind::Doc => readme::read_other(reader, file),
        FileKind::Draft => readme::read_draft(reader, file),
        FileKind::Manifest => manifest::read(reader, file)?,
        FileKind::Catalog => catalog::read(reader, file)?,
        FileKind::Proto => proto::read(reader, file)?,
        FileKind::Data => data::read(reader, file)?,
        FileKind::Config if data::is_api(file) => data::read(reader, file)?,
        FileKind::Config => config::read(reader, file),
        FileKind::Code(_) => {}
    }
    Ok(())
}
