//! The caller's `include` and `exclude`.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{ReadOptions, Warning};

pub(super) struct Patterns {
    include: Option<Gitignore>,
    exclude: Gitignore,
    /// Each `include` line and each `!` line of `exclude`, with its own matcher.
    wanted: Vec<(String, Gitignore)>,
}

impl Patterns {
    pub(super) fn new(options: &ReadOptions, warnings: &mut Vec<Warning>) -> Self {
        let (include, exclude) = options.patterns();
        let restored = exclude.iter().filter_map(|line| line.strip_prefix('!'));
        let wanted = include.iter().map(String::as_str).filter(|line| !line.starts_with('!'));
        let with_matcher = |line: &str| (line.to_owned(), compile(&[line], &mut Vec::new()));
        Self {
            // A list of `!` lines alone selects nothing, so it is taken to start from everything.
            include: (!include.is_empty()).then(|| match wanted.clone().next() {
                Some(_) => compile(include, warnings),
                None => compile(&[&["*".to_owned()], include].concat(), warnings),
            }),
            exclude: compile(exclude, warnings),
            wanted: wanted.chain(restored).map(with_matcher).collect(),
        }
    }

    /// Whether `path` is excluded, given that its folder is not.
    pub(super) fn excludes(&self, path: &str, is_dir: bool) -> bool {
        self.exclude.matched(path, is_dir).is_ignore()
    }

    pub(super) fn includes(&self, page: &str) -> bool {
        self.include.as_ref().is_none_or(|include| matches(include, page))
    }

    /// Whether a pattern spells out `name`. Only then does it overrule a default, so that `*.md`
    /// does not bring in `node_modules`.
    pub(super) fn spell_out(&self, name: &str) -> bool {
        self.naming(name).next().is_some()
    }

    /// Whether a pattern that spells out `name` matches `file`.
    pub(super) fn ask_for(&self, name: &str, file: &str) -> bool {
        self.naming(name).any(|pattern| matches(pattern, file))
    }

    fn naming(&self, name: &str) -> impl Iterator<Item = &Gitignore> {
        let names = move |line: &str| line.split('/').any(|part| part == name);
        self.wanted.iter().filter(move |(line, _)| names(line)).map(|(_, matcher)| matcher)
    }
}

fn matches(patterns: &Gitignore, file: &str) -> bool {
    patterns.matched_path_or_any_parents(file, false).is_ignore()
}

fn compile(lines: &[impl AsRef<str>], warnings: &mut Vec<Warning>) -> Gitignore {
    let mut warn = |error: ignore::Error| {
        let message = format!("a pattern of `include` or `exclude` is not valid: {error}");
        warnings.push(Warning::new("bad-ignore-rule", "", message));
    };
    let mut builder = GitignoreBuilder::new(".");
    for line in lines.iter().map(AsRef::as_ref) {
        // People write `./docs` for `/docs`, and git would match nothing.
        let is_dotted = line.trim_start_matches('!').starts_with("./");
        let line = if is_dotted { &line.replacen("./", "/", 1) } else { line };
        _ = builder.add_line(None, line).map_err(&mut warn);
    }
    builder.build().map_err(warn).unwrap_or_else(|()| Gitignore::empty())
}
