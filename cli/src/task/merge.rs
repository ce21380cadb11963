//! `task merge`, the git merge driver.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::Session;
use crate::output::Outcome;
use crate::project::read_input;

impl Session<'_> {
    pub(super) fn merge(&self, base: &Path, ours: &Path, theirs: &Path) -> Result<Outcome> {
        // The merge decodes the bytes itself, and gives the same warnings.
        let read = |path| read_input(path, &mut Vec::new());
        let (base, before, theirs) = (read(base)?, read(ours)?, read(theirs)?);
        let merged =
            task_context::merge(base.bytes(), before.bytes(), theirs.bytes(), &self.options)?;
        replace(ours, merged.bytes())
            .with_context(|| format!("cannot write {}", ours.display()))?;
        let text = format!("{merged}Wrote {}", ours.display());
        self.out.show_as(&merged, text, merged.warnings())?;
        Ok(Outcome::Done)
    }
}

/// Replaces a file at once. Git's files need not be in a project, so no project's lock applies.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let mut sibling = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    sibling.write_all(bytes)?;
    sibling.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
    sibling.as_file().sync_all()?;
    sibling.persist(&path)?;
    Ok(())
}
