//! The files that a vault starts with.

use std::fmt;

use jiff::civil::Date;
use plaintext::{Changes, Source, Store};
use serde::Serialize;

use crate::pages::files::{BRIDGE, CONTRACTS, HOT, INDEX, PITFALLS};
use crate::{Error, Result};

const FILES: [(&str, &str); 6] = [
    (BRIDGE, include_str!("templates/session-bridge.md")),
    (PITFALLS, include_str!("templates/pitfalls.md")),
    (HOT, include_str!("templates/hot.md")),
    (INDEX, include_str!("templates/index.md")),
    (CONTRACTS, include_str!("templates/implicit-contracts.md")),
    ("wiki/questions/_index.md", include_str!("templates/questions.md")),
];

/// The creation of a vault's files, done or planned.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Init {
    /// The files that were missing.
    pub created: Vec<String>,
    #[serde(skip)]
    changes: Changes,
}

impl Init {
    /// Creates those of a vault's files that are missing. It overwrites nothing.
    pub fn run(store: &impl Store, today: Date) -> Result<Self> {
        let (done, _) = store.update(|| {
            let planned = Self::plan(store, today)?;
            let changes = planned.changes.clone();
            Ok::<_, Error>((planned, changes))
        })?;
        Ok(done)
    }

    /// What [`run`](Self::run) would do, without doing it.
    pub fn plan(source: &impl Source, today: Date) -> Result<Self> {
        let mut changes = Changes::new();
        for (path, _) in FILES {
            if !source.exists(path)? {
                changes.write(path, None, template(path, today));
            }
        }
        Ok(Self { created: changes.paths().map(str::to_owned).collect(), changes })
    }

    /// The writes, for [`Store::apply`].
    pub fn changes(&self) -> &Changes {
        &self.changes
    }
}

impl fmt::Display for Init {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.created.is_empty() {
            return writeln!(f, "The vault has all its files");
        }
        self.created.iter().try_for_each(|path| writeln!(f, "Created {path}"))
    }
}

pub(super) fn template(path: &str, today: Date) -> String {
    let found = FILES.iter().find(|(name, _)| *name == path);
    found.map_or("", |(_, text)| text).replace("{today}", &today.to_string())
}
