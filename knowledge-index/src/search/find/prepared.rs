//! A query whose terms are resolved against one index.

use std::sync::Arc;

use super::listing::Listing;
use super::matches::Resolved;
use super::terms::Terms;
use super::{Matches, Query};
use crate::{Index, Result};

/// A query that is parsed and resolved once, to be run many times. It stores no results.
///
/// It belongs to the snapshot that prepared it, so prepare it again after a
/// [`refresh`](Index::refresh). It is `Send + Sync`, and cheap to clone.
#[derive(Clone, Debug)]
pub struct PreparedQuery(pub(super) Arc<Resolved>);

impl Index {
    /// The notes that match a query, best first. It reads no file.
    ///
    /// ```
    /// use knowledge_index::{Index, Note, Query};
    ///
    /// let note = Note::new("kiln.md", "The kiln").with_tags(["firing"]).with_paths(["src/kiln/"]);
    /// let index = Index::builder().note(note).build()?;
    /// assert_eq!(index.find("firing NOT glaze")?.total(), 1);
    /// assert_eq!(index.find(Query::about(["src/kiln/timer.rs"]))?.total(), 1);
    /// # Ok::<(), knowledge_index::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::BadQuery`](crate::Error::BadQuery) if it breaks the grammar or asks for nothing, and
    /// [`Error::File`](crate::Error::File) if it is longer than the limit.
    pub fn find(&self, query: impl Into<Query>) -> Result<Matches> {
        Ok(PreparedQuery::new(self, query.into())?.into_matches())
    }

    /// Resolves a query's aliases, projects and tags now, so that each run only ranks the notes.
    ///
    /// The first call builds the index of the hints.
    ///
    /// ```
    /// use knowledge_index::{Index, Note, Query};
    ///
    /// let note = Note::new("kiln.md", "The kiln").with_tags(["firing", "safety"]);
    /// let index = Index::builder().note(note).build()?;
    /// let query = index.prepare_query(Query::new("firing AND safety").limit(20))?;
    /// assert_eq!(query.run().total(), 1);
    /// # Ok::<(), knowledge_index::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`find`](Self::find).
    pub fn prepare_query(&self, query: impl Into<Query>) -> Result<PreparedQuery> {
        self.tables().hints.prepare(&self.tables().catalog);
        PreparedQuery::new(self, query.into())
    }
}

impl PreparedQuery {
    pub(super) fn new(index: &Index, query: Query) -> Result<Self> {
        let tables = index.tables();
        let (mode, tokens) = query.tokens(index.0.options.limits())?;
        let mut terms = Terms::new(mode, &tokens, &tables.vocabulary);
        terms.resolve(&tables.catalog, &tables.hints);
        let Query { paths, limit, .. } = query;
        Ok(Self(Arc::new(Resolved { index: index.clone(), terms, paths, limit })))
    }

    /// The same as [`Index::find`] gives for the query.
    pub fn run(&self) -> Matches {
        self.clone().into_matches()
    }

    #[inline]
    pub(super) fn into_matches(self) -> Matches {
        let Resolved { index, terms, paths, limit } = &*self.0;
        let tables = index.tables();
        let listing = Listing::new(&tables.catalog, &tables.hints, terms, paths, *limit);
        Matches::new(self.0, listing)
    }
}
