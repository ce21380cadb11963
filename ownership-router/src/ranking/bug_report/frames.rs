//! The stack frames and file paths in a text.
//!
//! Runtimes differ in punctuation only, so a frame is any source path with a line number, or a
//! qualified method after `at`. Trackers often join lines, so nothing here relies on line breaks.

use std::ops::Range;

use crate::ranking::file_kind;

/// Bounds the work for a pasted log.
const MOST_PLACES: usize = 200;

/// A place in some program's source, as a report gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    /// The folders or packages that lead to it, outermost first.
    pub(crate) folders: Vec<String>,
    /// The file's name, or the class's.
    pub(crate) name: String,
    pub(crate) line: Option<usize>,
    /// Whether `folders` are the parts of a package or namespace, and so say nothing of the machine.
    pub(crate) is_qualified: bool,
}

pub(super) struct Found {
    /// The text without its frames.
    pub(super) prose: String,
    pub(super) frames: Vec<Place>,
    pub(super) paths: Vec<Place>,
}

impl Place {
    fn of_path(path: &str, line: Option<usize>) -> Self {
        let parts = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
        let mut folders: Vec<_> = parts.map(str::to_owned).collect();
        Self { name: folders.pop().unwrap_or_default(), folders, line, is_qualified: false }
    }

    /// If it lies among installed packages or in a runtime, the folders from its package down.
    pub(crate) fn in_package(&self) -> Option<&[String]> {
        let is_store = |folder: &String| {
            matches!(
                &**folder,
                "node_modules" | "site-packages" | "dist-packages" | "gems" | "vendor"
            ) || matches!(&**folder, "rustc" | ".cargo" | "node:internal")
        };
        let is_runtime = |pair: &[String]| {
            matches!(
                (&*pair[0], &*pair[1]),
                ("usr", "lib") | ("local", "go" | "lib") | ("pkg", "mod")
            )
        };
        let store = self.folders.iter().rposition(is_store);
        let at = store.or_else(|| Some(self.folders.windows(2).position(is_runtime)? + 1))?;
        Some(&self.folders[at + 1..])
    }
}

pub(super) fn find(text: &str) -> Found {
    let mut found = Found { prose: String::new(), frames: Vec::new(), paths: Vec::new() };
    // Where the next frame goes. Java prints the root cause last, and Python the failing frame.
    let (mut next, mut python_start) = (0, 0);
    let (mut copied, mut previous) = (0, 0..0);
    for span in words(text) {
        let (word, before) = (&text[span.clone()], &text[previous.clone()]);
        let start = if matches!(before, "at" | "File" | "from" | "in") {
            previous.start
        } else {
            span.start
        };
        previous = span.clone();
        match (before, word) {
            ("Caused", "by:") => next = 0,
            (_, "Traceback") => python_start = next,
            _ if span.start < copied || !word.contains('.') => {}
            _ => match method(word, before == "at")
                .map(|place| (place, span.end))
                .or_else(|| path(text, span.clone()))
            {
                Some((place, end)) if place.line.is_some() || place.is_qualified => {
                    if found.frames.len() < MOST_PLACES {
                        let at = if before == "File" { python_start.min(next) } else { next };
                        found.frames.insert(at, place);
                        next += 1;
                    }
                    found.prose += &text[copied..start.max(copied)];
                    copied = end;
                }
                Some((place, _)) if found.paths.len() < MOST_PLACES => found.paths.push(place),
                _ => {}
            },
        }
    }
    found.prose += &text[copied..];
    found
}

fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let ends = text.match_indices(|c: char| c.is_ascii_whitespace()).map(|(at, _)| at);
    let spans =
        ends.chain([text.len()]).map(move |end| std::mem::replace(&mut start, end + 1)..end);
    spans.filter(|span| !span.is_empty())
}

/// A frame of the JVM or .NET: `shop.Kiln$1.fire(Kiln.java:12)`, or `Shop.Kiln.Fire(Int32` after `at`.
fn method(word: &str, is_after_at: bool) -> Option<Place> {
    let (name, arguments) = word.split_once('(')?;
    // Java puts a module first, as in `java.base/`. In C#, brackets hold type arguments.
    let name = name.rsplit('/').next()?.split('[').next()?;
    let mut folders: Vec<_> = name.split('.').filter(|part| !part.is_empty()).collect();
    folders.pop();
    // What a compiler generates is named like `Kiln.<Fire>d__3`.
    folders
        .truncate(folders.iter().position(|part| part.starts_with('<')).unwrap_or(folders.len()));
    let class = folders.pop()?.split(['$', '`', '+', '<']).next()?;
    let file = arguments.split_once(':').filter(|(file, _)| file_kind::is_code(file));
    let line = file.and_then(|(_, line)| number(line));
    let name = file.map_or(class, |(file, _)| file).to_owned();
    let is_frame = line.is_some() || (is_after_at && class.starts_with(char::is_uppercase));
    let folders = folders.into_iter().map(str::to_owned).collect();
    (is_frame && !name.contains(['/', '\\'])).then_some(Place {
        folders,
        name,
        line,
        is_qualified: true,
    })
}

/// A source path in the word at `span`, with any line number that follows, and where they end.
fn path(text: &str, span: Range<usize>) -> Option<(Place, usize)> {
    let word = &text[span.clone()];
    let (start, end) = word.rmatch_indices('.').take(8).find_map(|(dot, _)| {
        let rest = &word[dot + 1..];
        let end = dot + 1 + rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
        let start =
            word[..dot].rfind(['(', '[', '"', '\'', '`', '<', '=', '*']).map_or(0, |at| at + 1);
        let is_whole = !word[end..].starts_with(['/', '\\', '_']);
        (is_whole && start < dot && file_kind::of(&word[start..end]).is_some())
            .then_some((start, end))
    })?;
    let after = &text[span.start + end..];
    let marks = ["\", line ", ":line ", " line ", " on line ", "#L", ":", "("];
    let rest = marks
        .iter()
        .find_map(|mark| after.strip_prefix(mark).filter(|rest| number(rest).is_some()));
    let place = Place::of_path(&word[start..end], rest.and_then(number));
    let digits = rest.map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    Some((place, digits.map_or(span.end, |rest| span.end.max(text.len() - rest.len()))))
}

fn number(text: &str) -> Option<usize> {
    text[..text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len())].parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(text: &str) -> String {
        let show = |Place { mut folders, name, line, .. }| {
            folders.push(name);
            format!("{}:{}", folders.join("/"), line.unwrap_or(0))
        };
        find(text).frames.into_iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_runtime_has_its_failing_frame_first() {
        for (trace, expected) in [
            (
                "Traceback (most recent call last):\n  File \"/srv/a.py\", line 1, in f\n    g()\n  File \"/srv/b.py\", line 2, in g",
                "srv/b.py:2 srv/a.py:1",
            ),
            (
                "at x.A$1.run(A.java:1)[x.jar:5]\nCaused by: E\n\tat app//x.B.<init>(B.kt:2) at x.C.go(Native Method)",
                "x/B.kt:2 x/C:0 x/A.java:1",
            ),
            (
                "at Shop.Kiln`1.<Fire>d__3.MoveNext() in C:\\src\\Kiln.cs:line 7 D:\\s\\A.cs(8,0): at Shop.A.B[T](T x)",
                "Shop/Kiln:0 C:/src/Kiln.cs:7 D:/s/A.cs:8 Shop/A:0",
            ),
            (
                "at Object.fire (/app/a.js:3:9)\n at async file:///app/b.mjs:4:1",
                "app/a.js:3 file:/app/b.mjs:4",
            ),
            ("main.(*Kiln).fire(0x0)\n\t/build/kiln.go:21 +0x1d", "build/kiln.go:21"),
            (
                "app/kiln.rb:5:in `fire'\n\tfrom app/shop.rb:6:in `main'",
                "app/kiln.rb:5 app/shop.rb:6",
            ),
            ("thread 'main' panicked at src/kiln.rs:8:5:", "src/kiln.rs:8"),
            ("#0 /var/www/Kiln.php(9): Kiln->fire()", "var/www/Kiln.php:9"),
            ("look at kiln.fire() on shop.example:8080, v1.2:3", ""),
        ] {
            assert_eq!(frames(trace), expected, "{trace}");
        }
    }

    #[test]
    fn frames_leave_the_prose_and_paths_stay() {
        let found = find("see `src/tax.py`. It fails at x.A.b(A.java:1) daily");
        assert_eq!(found.prose, "see `src/tax.py`. It fails  daily");
        assert_eq!(found.paths, [Place::of_path("src/tax.py", None)]);
    }
}
