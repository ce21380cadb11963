use orienteer_search::index::term_hash;

/// One way in which a page may hold a term.
#[derive(Clone, Debug)]
pub(crate) struct Probe {
    pub(crate) text: String,
    /// That of `text`, which is quicker to compare.
    pub(crate) hash: u64,
    pub(crate) fit: Fit,
    pub(crate) term: usize,
    /// 1 for the term itself, less for its kin.
    pub(crate) strength: f32,
}

/// Where in a key a probe's text must stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fit {
    Whole,
    Start,
    Inside,
}

impl Probe {
    pub(crate) fn new(text: &str, fit: Fit, term: usize, strength: f32) -> Self {
        Self { text: text.to_owned(), hash: term_hash(text), fit, term, strength }
    }

    pub(crate) fn matches(&self, key: &str) -> bool {
        match self.fit {
            Fit::Whole => key == self.text,
            Fit::Start => key.starts_with(&self.text),
            Fit::Inside => key.contains(&self.text),
        }
    }
}

/// One place where a probe matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hit {
    pub(crate) probe: u32,
    /// An offset in the page's body, or [`IN_LABEL`].
    pub(crate) at: u32,
}

pub(crate) const IN_LABEL: u32 = u32::MAX;

/// How often one file holds a probe.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub(crate) file: u32,
    pub(crate) count: u32,
    pub(crate) in_label: bool,
}
