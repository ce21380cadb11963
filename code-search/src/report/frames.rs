//! The stack frames and file paths in a text.
//!
//! Runtimes differ in punctuation only, so a frame is any source path with a line number, or a
//! qualified method after `at`. Trackers often join lines, so nothing here relies on line breaks.

use std::ops::Range;

use plaintext::kinds::FileKind;

use crate::outline::guess::is_in_identifier;

/// Bounds the work for a pasted log.
const MOST_LOCATIONS: usize = 200;

/// A location in some program's source, as a report gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The folders or packages that lead to it, outermost first.
    pub folders: Vec<String>,
    /// The file's name, or the class's.
    pub name: String,
    /// From 1.
    pub line: Option<usize>,
    /// The function that a frame is in, where the trace says.
    pub function: Option<String>,
    /// Whether it is a link to a line, as in `kiln.rs#L8`, and so no frame.
    pub is_link: bool,
    /// Whether the path starts at a root, and so holds folders of the machine.
    pub is_absolute: bool,
    /// Whether `folders` are the parts of a package or namespace, and so say nothing of the machine.
    pub is_qualified: bool,
}

pub(super) struct Found {
    /// The text without its frames.
    pub(super) prose: String,
    pub(super) frames: Vec<Location>,
    pub(super) paths: Vec<Location>,
}

impl Location {
    fn of_path(path: &str, line: Option<usize>) -> Self {
        let parts = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
        let mut folders: Vec<_> = parts.map(str::to_owned).collect();
        let name = folders.pop().unwrap_or_default();
        let is_absolute = path.starts_with(['/', '\\', '~']) || path.contains(':');
        Self {
            name,
            folders,
            line,
            function: None,
            is_link: false,
            is_absolute,
            is_qualified: false,
        }
    }

    /// If it lies among installed packages or in a runtime, the folders from its package down.
    pub fn in_package(&self) -> Option<&[String]> {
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
        // Python's own library is in `lib/python3.12`, whoever installed it, and in `Lib` on Windows.
        let is_python = |pair: &[String]| {
            let is_version = |folder: &str| {
                folder.to_ascii_lowercase().contains("python") && folder.contains(char::is_numeric)
            };
            (pair[0].starts_with("lib") && is_version(&pair[1]))
                || (is_version(&pair[0]) && pair[1] == "Lib")
        };
        if store.is_none() && self.folders.windows(2).any(is_python) {
            return Some(&[]);
        }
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
                .map(|location| (location, span.end))
                .or_else(|| path(text, span.clone()))
            {
                Some((mut location, end))
                    if (location.line.is_some() && !location.is_link) || location.is_qualified =>
                {
                    if !location.is_qualified {
                        location.function = function(text, span.start..end, before, &location.name);
                    }
                    if found.frames.len() < MOST_LOCATIONS {
                        let at = if before == "File" { python_start.min(next) } else { next };
                        found.frames.insert(at, location);
                        next += 1;
                    }
                    found.prose += &text[copied..start.max(copied)];
                    copied = end;
                }
                Some((location, _)) if found.paths.len() < MOST_LOCATIONS => {
                    found.paths.push(location)
                }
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
fn method(word: &str, is_after_at: bool) -> Option<Location> {
    let (name, arguments) = word.split_once('(')?;
    // Java puts a module first, as in `java.base/`. In C#, brackets hold type arguments.
    let name = name.rsplit('/').next()?.split('[').next()?;
    let mut folders: Vec<_> = name.split('.').filter(|part| !part.is_empty()).collect();
    let function =
        folders.pop().filter(|name| name.chars().all(is_in_identifier)).map(str::to_owned);
    // What a compiler generates is named like `Kiln.<Fire>d__3`.
    folders
        .truncate(folders.iter().position(|part| part.starts_with('<')).unwrap_or(folders.len()));
    let class = folders.pop()?.split(['$', '`', '+', '<']).next()?;
    let file =
        arguments.split_once(':').filter(|(file, _)| FileKind::of(file) == Some(FileKind::Code));
    let line = file.and_then(|(_, line)| number(line));
    let name = file.map_or(class, |(file, _)| file).to_owned();
    let is_frame = line.is_some() || (is_after_at && class.starts_with(char::is_uppercase));
    let folders = folders.into_iter().map(str::to_owned).collect();
    (is_frame && !name.contains(['/', '\\'])).then_some(Location {
        folders,
        name,
        line,
        function,
        is_link: false,
        is_absolute: false,
        is_qualified: true,
    })
}

/// A source path in the word at `span`, with any line number that follows, and where they end.
fn path(text: &str, span: Range<usize>) -> Option<(Location, usize)> {
    // A development server adds a query, as in `Cart.vue?t=17:22:9`.
    let whole = &text[span.clone()];
    let word =
        whole.split_once('?').filter(|(_, query)| query.contains('=')).map_or(whole, |it| it.0);
    let (start, end) = word.rmatch_indices('.').take(8).find_map(|(dot, _)| {
        let rest = &word[dot + 1..];
        let end = dot + 1 + rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
        let start = path_start(&word[..dot]);
        let is_whole = !word[end..].starts_with(['/', '\\', '_']);
        (is_whole && start < dot && FileKind::of(&word[start..end]).is_some())
            .then_some((start, end))
    })?;
    let query = whole[end..].find(':').filter(|_| whole[end..].starts_with('?'));
    let after = &text[span.start + end + query.unwrap_or(0)..];
    let marks = ["\", line ", ":line ", " line ", " on line ", "#L", ":", "("];
    let rest = marks
        .iter()
        .find_map(|mark| after.strip_prefix(mark).filter(|rest| number(rest).is_some()));
    let location = Location::of_path(&word[start..end], rest.and_then(number));
    let location = Location { is_link: after.starts_with("#L"), ..location };
    let digits = rest.map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    Some((location, digits.map_or(span.end, |rest| span.end.max(text.len() - rest.len()))))
}

/// Where the path that ends `text` starts. Brackets that close are its own, as in `[id]/(shop)/page`.
fn path_start(text: &str) -> usize {
    let mut open = 0_usize;
    let ends_path = |c: char| match c {
        ')' | ']' => {
            open += 1;
            false
        }
        '(' | '[' => open.checked_sub(1).map(|rest| open = rest).is_none(),
        _ => "\"'`<=*".contains(c),
    };
    text.rfind(ends_path).map_or(0, |at| at + 1)
}

/// The function of the frame at `span`, which follows the word `before` and is in the file `name`.
fn function(text: &str, span: Range<usize>, before: &str, name: &str) -> Option<String> {
    let (word, after) = (&text[span.clone()], &text[span.end..]);
    let written = if let Some(rest) = after.strip_prefix(", in ") {
        rest.split_whitespace().next()?
    } else if word.ends_with(":in") {
        let label = after.trim_start().strip_prefix(['`', '\''])?.split('\'').next()?;
        label.rsplit(' ').next()?
    } else if name.ends_with(".go") {
        let call = text[..span.start].trim_end().rsplit('\n').next()?.strip_suffix(')')?;
        call.rsplit_once('(')?.0.split(".func").next()?
    } else if word.starts_with('(') {
        before
    } else {
        word.split_once('@')?.0
    };
    let name = written.rsplit(['.', '#']).next()?;
    (name.len() > 1 && name.chars().all(is_in_identifier)).then(|| name.to_owned())
}

fn number(text: &str) -> Option<usize> {
    text[..text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len())].parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(text: &str) -> String {
        let show = |Location { mut folders, name, line, .. }| {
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
            ("at GET (/app/(shop)/[id]/route.ts:4:1)", "app/(shop)/[id]/route.ts:4"),
            ("at pages/[x].tsx:3:1 at src/Cart.vue?t=17:22:9", "pages/[x].tsx:3 src/Cart.vue:22"),
            ("look at kiln.fire() on shop.example:8080, v1.2:3", ""),
        ] {
            assert_eq!(frames(trace), expected, "{trace}");
        }
    }

    #[test]
    fn a_frame_has_its_function() {
        for trace in [
            "File \"/srv/a.py\", line 1, in fire\n",
            "at Kiln.fire (/app/a.js:3:9)",
            "fire@http://localhost/a.js:3:9",
            "main.(*Kiln).fire.func1({0x1, 0x2})\n\t/build/kiln.go:21 +0x1d",
            "app/kiln.rb:5:in 'block in Kiln#fire'",
            "at x.Kiln.fire(Kiln.java:1)",
        ] {
            assert_eq!(find(trace).frames[0].function.as_deref(), Some("fire"), "{trace}");
        }
        assert_eq!(find("at Object.<anonymous> (/app/a.js:3:9)").frames[0].function, None);
    }

    #[test]
    fn frames_leave_the_prose_and_paths_stay() {
        let found = find("see `src/tax.py`. It fails at x.A.b(A.java:1) daily");
        assert_eq!(found.prose, "see `src/tax.py`. It fails  daily");
        assert_eq!(found.paths, [Location::of_path("src/tax.py", None)]);
    }
}
