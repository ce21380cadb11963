//! What `cargo xtask fit code` needs. It may change in any release.

use std::collections::BTreeMap;
use std::sync::Arc;

use orienteer_search::model::Example;

use crate::history::History;
use crate::navigate::{self, patch};
use crate::search::Search;
use crate::snapshot::Snapshot;
use crate::weights::{FileFeatures, PlaceFeatures, RelatedFeatures, Weights};
use crate::{CodeIndex, Query, Result};

/// The name of each model's file of weights, and those of its features.
pub const MODELS: [(&str, &[&str]); 6] = [
    ("long", FileFeatures::NAMES),
    ("short", FileFeatures::NAMES),
    ("places", PlaceFeatures::NAMES),
    ("tests", RelatedFeatures::NAMES),
    ("covering", RelatedFeatures::NAMES),
    ("companions", RelatedFeatures::NAMES),
];

/// The lines, from 1, that a fix changed in each source file.
pub type Changed = BTreeMap<String, Vec<usize>>;

/// `index` with other weights, in the order of [`MODELS`].
pub fn with_weights(index: &CodeIndex, all: &[Vec<f64>; 6]) -> CodeIndex {
    let weights = Weights {
        long: FileFeatures::from_slice(&all[0]),
        short: FileFeatures::from_slice(&all[1]),
        places: PlaceFeatures::from_slice(&all[2]),
        tests: RelatedFeatures::from_slice(&all[3]),
        covering: RelatedFeatures::from_slice(&all[4]),
        companions: RelatedFeatures::from_slice(&all[5]),
    };
    CodeIndex(Arc::new(Snapshot { weights, ..Snapshot::clone(&index.0) }))
}

/// `index` as if the project had no commits.
pub fn without_history(index: &CodeIndex) -> CodeIndex {
    let history = Arc::new(History::none(index.paths().len()));
    CodeIndex(Arc::new(Snapshot { history, ..Snapshot::clone(&index.0) }))
}

/// The choices that a search for `text` makes, each with the place of its model in [`MODELS`].
pub fn of_search(
    index: &CodeIndex,
    text: &str,
    changed: &Changed,
    tests: &[String],
) -> Result<Vec<(usize, Example)>> {
    let (rows, files) = (Search::new(&index.0, &Query::new(text))?.rows()?, &index.0.files);
    let of_files =
        rows.files.into_iter().map(|(doc, row)| (changed.contains_key(files.path(doc)), row));
    let of_places = rows.places.into_iter().map(|(doc, lines, row)| {
        let mut changed = changed.get(files.path(doc)).into_iter().flatten();
        (changed.any(|line| lines.contains(&(line - 1))), row)
    });
    let of_tests = rows
        .tests
        .into_iter()
        .map(|(doc, row)| (tests.iter().any(|it| it == files.path(doc)), row));
    let mut all = vec![
        (usize::from(rows.shortness > 0.5), example(of_files, true)),
        (2, example(of_places, false)),
    ];
    all.extend((!tests.is_empty()).then(|| (3, example(of_tests, true))));
    Ok(all)
}

/// The same for `impact`: the tests of all changed files, and the companions of the first.
pub fn of_impact(
    index: &CodeIndex,
    changed: &Changed,
    tests: &[String],
) -> Result<Vec<(usize, Example)>> {
    let files = &index.0.files;
    let docs = Vec::from_iter(changed.keys().filter_map(|path| files.doc(path)));
    let mut all = Vec::new();
    if !tests.is_empty() {
        let (found, _) = navigate::relations_of_files(&index.0, &docs)?;
        let is_right = |doc| tests.iter().any(|it| it == files.path(doc));
        all.push((
            4,
            example(found.iter().map(|it| (is_right(it.doc), it.features.to_array().into())), true),
        ));
    }
    for doc in docs.iter().take(2) {
        let (_, found) = navigate::relations_of_files(&index.0, &[*doc])?;
        let rows = found.iter().map(|it| (docs.contains(&it.doc), it.features.to_array().into()));
        all.push((5, example(rows, true)));
    }
    Ok(all)
}

/// The files that a commit of the history changed.
pub fn files_of<'a>(index: &'a CodeIndex, id: &str) -> Vec<&'a str> {
    let Snapshot { history, files, .. } = &*index.0;
    let commit = (0..history.len()).find(|&commit| history.record(commit).id == id.as_bytes());
    commit.into_iter().flat_map(|commit| history.docs(commit)).map(|doc| files.path(*doc)).collect()
}

/// The old lines that a patch with no context removes or inserts after.
pub fn changed_by(text: &str) -> Changed {
    let lines = |file: patch::FilePatch| {
        (file.path, file.old.into_iter().flatten().map(|it| it + 1).collect())
    };
    patch::parse(text).into_iter().map(lines).collect()
}

fn example(rows: impl Iterator<Item = (bool, Vec<f32>)>, may_be_none: bool) -> Example {
    let (is_right, rows): (Vec<bool>, _) = rows.unzip();
    Example { rows, right: (0..is_right.len()).filter(|&at| is_right[at]).collect(), may_be_none }
}
