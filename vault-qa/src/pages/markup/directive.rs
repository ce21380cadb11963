//! The directives of reStructuredText, which MyST has in Markdown too.

use plaintext::markdown::{Line, Lines};

use super::{Output, Part, line_ranges};

/// What a directive's argument and content are to a reader.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Directive {
    Code,
    /// Neither is shown as text.
    Hidden,
    Include,
    /// Both are text, after these words.
    Text(&'static str),
    /// The argument is a setting, and the content is text.
    Wrapper,
    /// The argument names what the content is about: a tab, a function, an option.
    Labelled,
}

impl Directive {
    pub(super) fn named(name: &str) -> Self {
        match name {
            "code" | "code-block" | "code-cell" | "sourcecode" | "parsed-literal" | "math"
            | "doctest" | "testcode" | "testoutput" | "ipython" | "prompt" | "mermaid"
            | "graphviz" | "productionlist" | "eval-rst" => Self::Code,
            "toctree" | "contents" | "image" | "raw" | "index" | "meta" | "highlight"
            | "module" | "currentmodule" | "testsetup" | "testcleanup" | "autosummary"
            | "button-ref" | "role" | "default-role" | "rst-class" | "tabularcolumns"
            | "sectnum" => Self::Hidden,
            "include" | "literalinclude" | "mdinclude" => Self::Include,
            "note" | "tip" | "hint" | "important" | "attention" | "error" | "todo" | "rubric" => {
                Self::Text("")
            }
            "warning" | "caution" | "danger" => Self::Text("Warning: "),
            "seealso" => Self::Text("See also: "),
            "versionadded" => Self::Text("Added in version "),
            "versionchanged" => Self::Text("Changed in version "),
            "versionremoved" => Self::Text("Removed in version "),
            "deprecated" => Self::Text("Deprecated since version "),
            "figure" | "container" | "only" | "grid" | "div" | "ifconfig" => Self::Wrapper,
            _ => Self::Labelled,
        }
    }
}

/// The name and value of a line such as `:caption: Firing`.
pub(super) fn field(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().strip_prefix(':')?.split_once(':')?;
    let is_field = name.starts_with(char::is_alphanumeric) && !name.contains('`');
    (is_field && (value.is_empty() || value.starts_with(' '))).then(|| (name, value.trim()))
}

/// Takes the options that follow a directive out of `lines`.
pub(super) fn options<'a>(lines: &mut Lines<'a>) -> Vec<Line<'a>> {
    std::iter::from_fn(|| lines.next_if(|line| field(line.text).is_some())).collect()
}

/// Writes an `include` directive as an embed.
pub(super) fn include(line: Line<'_>, target: &str, options: &[Line<'_>], out: &mut Output<'_>) {
    let option = |name: &str| {
        let found =
            options.iter().filter_map(|line| field(line.text)).find(|(key, _)| *key == name);
        found.map(|(_, value)| value.trim_matches('"').to_owned())
    };
    let number = |name: &str| option(name)?.parse::<usize>().ok();
    let part = match (option("start-after"), option("end-before")) {
        (None, None) => {
            option("lines").and_then(|lines| line_ranges(&lines, "-")).unwrap_or_else(|| {
                let first = number("start-line").map_or(1, |before| before.saturating_add(1));
                Part::Lines(vec![first..=number("end-line").unwrap_or(usize::MAX)])
            })
        }
        (after, before) => Part::Between(after, before),
    };
    out.include(line, target, part);
}
