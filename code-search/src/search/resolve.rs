//! Finding the files that a path or a stack frame stands for.
//!
//! A frame's path is that of a container or a build machine, so only its end can match ours.

use orienteer_search::Analyzer;
use orienteer_search::index::{Damaged, Posting};
use plaintext::path;

use crate::Location;
use crate::files::Files;
use crate::files::fields::{self, DEFINED, NAME, TEXT};

/// What the index says of a file that has the right name.
struct Namesake<'a> {
    path: &'a str,
    declares_package: bool,
    defines_function: bool,
    /// The frame names a function, and the file does not have that word.
    lacks_function: bool,
}

/// The files that fit `location` best. There are several if nothing tells them apart.
pub(super) fn resolve(files: &Files, location: &Location) -> Result<Vec<u32>, Damaged> {
    let namesakes = files.index.postings(NAME, &fields::file_key(&location.name))?;
    if namesakes.is_empty() {
        return Ok(Vec::new());
    }
    // Kotlin, Scala and C# let a package's files lie in any folder, so the file's word comes first.
    let declaring = match location.is_qualified && !location.folders.is_empty() {
        true => {
            files.index.postings(NAME, &fields::qualified_key(&location.folders, &location.name))?
        }
        false => Vec::new(),
    };
    let function = location.function.as_deref().map(fields::key).unwrap_or_default();
    let definers = files.index.postings(DEFINED, &function)?;
    let holders = files.index.postings(TEXT, &Analyzer::Code.stem(&function))?;
    let is_word = !Analyzer::Code.terms(&function).is_empty();
    let fit = |doc: u32| {
        let has = |all: &[Posting]| all.binary_search_by_key(&doc, |posting| posting.doc).is_ok();
        let namesake = Namesake {
            path: files.path(doc),
            declares_package: has(&declaring),
            defines_function: has(&definers),
            lacks_function: is_word && !has(&holders),
        };
        Some((namesake.fit(location)?, doc))
    };
    let fits = Vec::from_iter(namesakes.iter().filter_map(|posting| fit(posting.doc)));
    let best = fits.iter().map(|(fit, _)| *fit).max();
    Ok(fits.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, doc)| doc).collect())
}

impl Namesake<'_> {
    /// Whether it may be `location`, and how well it fits. Greater is closer.
    fn fit(&self, location: &Location) -> Option<(bool, bool, usize, usize, bool, bool)> {
        let (name, theirs) = (path::file_name(self.path), &location.folders);
        let is_same = name.eq_ignore_ascii_case(&location.name);
        // JavaScript's frames are of compiled files, and .NET's may give only a class.
        let is_compiled = location.name.ends_with("js")
            && [".ts", ".tsx", ".jsx", ".mts", ".cts"].iter().any(|end| name.ends_with(end));
        if !is_same && !is_compiled && location.name.contains('.') {
            return None;
        }
        let ours = Vec::from_iter(path::parent(self.path).split('/').filter(|own| !own.is_empty()));
        let has = |folder: &str| {
            let mut parts = ours.iter().flat_map(|own| own.split('.').chain([*own]));
            parts.any(|own| fields::key(own) == fields::key(folder))
        };
        let at_end = ours.iter().rev().zip(theirs.iter().rev());
        let at_end = at_end.take_while(|(own, theirs)| own.eq_ignore_ascii_case(theirs)).count();
        let anywhere = theirs.iter().filter(|folder| has(folder)).count();
        // One path is the end of the other.
        let is_whole = at_end == theirs.len() || (at_end == ours.len() && at_end > 0);
        let is_at_root = ours.is_empty() && (location.is_absolute || theirs.len() == 1);
        // Built with `-trimpath`, Go's own library has paths such as `net/http/server.go`.
        let may_be_go_library = name.ends_with(".go")
            && !location.is_absolute
            && theirs.first().is_some_and(|first| !first.contains('.'));
        let is_ours = match location.in_package() {
            // A namesake of a library's class, such as `Thread`, is in another package.
            _ if location.is_qualified => self.declares_package || 3 * anywhere >= 2 * theirs.len(),
            _ if is_whole && at_end == ours.len() && at_end > 1 => true,
            Some(folders) => {
                folders.iter().find(|it| !it.starts_with('@')).is_some_and(|it| has(it))
            }
            None if location.line.is_none() || is_whole => true,
            None if may_be_go_library && !is_at_root => false,
            None => self.defines_function || ((anywhere > 0 || is_at_root) && !self.lacks_function),
        };
        let fit =
            (self.declares_package, is_whole, anywhere, at_end, self.defines_function, is_same);
        is_ours.then_some(fit)
    }
}
