//! From a link's target to a file, and back.

use std::sync::OnceLock;

use foldhash::HashMap;
use orienteer_search::words;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use plaintext::{dates, markdown, path};

/// A link to the root-relative `path` that leads there from any page.
///
/// ```
/// assert_eq!(vault_qa::link_to("wiki/wood ash.md"), "[[wiki/wood ash]]");
/// assert_eq!(vault_qa::link_to("wiki/C# notes.md"), "[C# notes](wiki/C%23%20notes.md)");
/// ```
pub fn link_to(path: &str) -> String {
    let is_special = |c: char| c.is_control() || "#|^[]\\%`<*".contains(c);
    if path.contains(is_special) || path.trim() != path {
        const ESCAPED: &AsciiSet = &CONTROLS
            .add(b' ')
            .add(b'#')
            .add(b'%')
            .add(b'&')
            .add(b'(')
            .add(b')')
            .add(b':')
            .add(b'<')
            .add(b'>')
            .add(b'[')
            .add(b'\\')
            .add(b']')
            .add(b'`')
            .add(b'|');
        let label = markdown::escape_inline(path::stem(path));
        return format!("[{label}]({})", utf8_percent_encode(path, ESCAPED));
    }
    let bare =
        path.strip_suffix(".md").filter(|bare| !path::is_page(bare) && !bare.ends_with([' ', '/']));
    format!("[[{}]]", bare.unwrap_or(path))
}

/// Resolves links among one sorted list of paths.
#[derive(Debug, Default)]
pub(crate) struct Resolver {
    /// Each folded path without its extension and each of its endings, with the shortest file
    /// that has it. Exact links never need it.
    endings: OnceLock<HashMap<String, Ending>>,
}

#[derive(Clone, Copy, Debug)]
struct Ending {
    file: usize,
    is_whole: bool,
}

impl Resolver {
    /// Tries the root, the folder of `from`, `wiki/`, and then the end of any path.
    pub(crate) fn resolve(&self, paths: &[String], from: &str, target: &str) -> Option<usize> {
        let decoded =
            percent_decode_str(target).decode_utf8().ok().filter(|decoded| decoded != target);
        let as_written = || self.resolve_spelling(paths, from, target);
        decoded.and_then(|decoded| self.resolve_spelling(paths, from, &decoded)).or_else(as_written)
    }

    /// The page that a decision in `from` names: by a link, or by its number, as in `ADR-9`.
    pub(crate) fn resolve_decision(
        &self,
        paths: &[String],
        from: &str,
        name: &str,
    ) -> Option<usize> {
        let number = |text: &str| {
            let text = text.trim_start_matches(|c: char| !c.is_ascii_digit());
            // Many decisions of one year start with the same number.
            let is_date = text.get(..10).is_some_and(|start| dates::date(start).is_ok());
            text.split(|c: char| !c.is_ascii_digit())
                .next()?
                .parse::<u32>()
                .ok()
                .filter(|_| !is_date)
        };
        let by_number = || {
            let (wanted, folder) = (number(name)?, path::parent(from));
            paths.iter().position(|file| {
                path::parent(file) == folder && number(path::stem(file)) == Some(wanted)
            })
        };
        let by_link = |name: &str| self.resolve(paths, from, name);
        let found = by_link(&format!("./{name}")).or_else(|| by_link(name)).or_else(by_number);
        found.filter(|file| paths[*file] != from)
    }

    fn resolve_spelling(&self, paths: &[String], from: &str, target: &str) -> Option<usize> {
        let exact = |path: String| paths.binary_search(&path).ok();
        let ending = |path: &str| self.endings.get_or_init(|| endings(paths)).get(&name_key(path));
        let at = |path: String| {
            let with_extension = || exact(format!("{path}.md"));
            let found = if path::is_page(&path) {
                exact(path.clone()).or_else(with_extension)
            } else {
                with_extension()
            };
            found.or_else(|| {
                ending(&path).filter(|ending| ending.is_whole).map(|ending| ending.file)
            })
        };
        let target = target.trim_start_matches('/');
        let is_relative = target.starts_with("./") || target.starts_with("../");
        let folders = if is_relative {
            [path::parent(from), "", "wiki"]
        } else {
            ["", path::parent(from), "wiki"]
        };
        let mut places =
            folders.into_iter().flat_map(|folder| path::normalize(&path::join(folder, target)));
        places.find_map(at).or_else(|| ending(&target.replace('\\', "/")).map(|ending| ending.file))
    }
}

fn name_key(path: &str) -> String {
    let bare = path.rsplit_once('.').filter(|_| path::is_page(path)).map_or(path, |(bare, _)| bare);
    words::fold(bare).into_owned()
}

fn endings(paths: &[String]) -> HashMap<String, Ending> {
    let mut shortest_first: Vec<usize> = (0..paths.len()).collect();
    shortest_first.sort_by_key(|&file| (paths[file].matches('/').count(), paths[file].len()));
    let mut endings = HashMap::default();
    for file in shortest_first {
        let key = name_key(&paths[file]);
        for start in std::iter::once(0).chain(key.match_indices('/').map(|(at, _)| at + 1)) {
            endings.entry(key[start..].to_owned()).or_insert(Ending { file, is_whole: start == 0 });
        }
    }
    endings
}
