//! Words and phrases that mean the same: a team's own, and a few from technical writing.

use std::sync::LazyLock;

use crate::terms::keys_of;

/// Groups of phrases, each phrase as its keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct Synonyms(Vec<Vec<Vec<String>>>);

pub(super) static COMMON: LazyLock<Synonyms> = LazyLock::new(|| {
    let mut synonyms = Synonyms::default();
    for group in [
        "max maximum limit quota",
        "min minimum",
        "config configuration",
        "auth authentication",
        "db database",
        "repo repository",
        "dir directory folder",
        "env environment",
        "docs documentation",
        "spec specification",
        "app application",
        "delete remove",
        "change modify",
    ] {
        synonyms.add(group.split(' '));
    }
    synonyms.add(["disable", "turn off"]);
    synonyms
});

impl Synonyms {
    pub(crate) fn add(&mut self, group: impl IntoIterator<Item = impl AsRef<str>>) {
        let phrases = group.into_iter().map(|phrase| keys_of(phrase.as_ref()));
        self.0.push(phrases.filter(|keys| !keys.is_empty()).collect());
    }

    /// The other ways to say each phrase of `keys` that includes the key at `at`.
    pub(super) fn of<'a>(
        &'a self,
        keys: &'a [&'a str],
        at: usize,
    ) -> impl Iterator<Item = &'a [String]> {
        let is_said = move |phrase: &Vec<String>| {
            let mut starts = (at + 1).saturating_sub(phrase.len())..=at;
            starts.any(|start| keys.get(start..start + phrase.len()).is_some_and(|k| phrase == k))
        };
        let groups = self.0.iter().filter(move |group| group.iter().any(is_said));
        groups.flatten().filter(move |phrase| !is_said(phrase)).map(Vec::as_slice)
    }
}
