//! Finding the router that a name in one file means in another.

use foldhash::HashMap;
use plaintext::path;

use super::file::{File, RouterId};
use crate::scan::parse::tokens::Tokens;
use plaintext::kinds::Language;

/// A name with more definitions than this is not told apart by its surroundings.
const MOST_NAMESAKES: usize = 256;

pub(super) enum Target {
    /// An expression such as `users.router` or `NewHandler(db).Routes`, as its words.
    Name(Vec<String>),
    /// A module, as an import would write it.
    Module(String),
}

#[derive(Default)]
pub(super) struct Symbols {
    files: Vec<Module>,
    /// Files by each ending of their path. `None` stands for several.
    by_path: HashMap<String, Option<usize>>,
    by_name: HashMap<String, Vec<Symbol>>,
}

struct Module {
    path: String,
    root: RouterId,
    /// Whether it can use only the names that it imports.
    is_closed: bool,
    /// Each imported name, with its module and the name that it has there.
    imports: HashMap<String, (String, String)>,
    defined: HashMap<String, RouterId>,
}

struct Symbol {
    file: usize,
    router: RouterId,
    /// The type that it is a method of, if any.
    receiver: String,
}

impl Symbols {
    pub(super) fn add_file(&mut self, file: &File<'_>, root: RouterId) {
        let path = format!("/{}", module_path(file.relative));
        let imports = match file.language {
            Language::Python => python_imports(&file.tokens),
            language if language.is_javascript() => javascript_imports(&file.tokens),
            _ => HashMap::default(),
        };
        let is_closed = file.language == Language::Python || file.language.is_javascript();
        if is_closed {
            let endings = path.rmatch_indices('/').take(8).map(|(at, _)| &path[at + 1..]);
            for ending in endings.chain([&*path]) {
                let known = self.by_path.entry(ending.to_owned()).or_insert(Some(file.index));
                known.take_if(|known| *known != file.index);
            }
        }
        let (path, defined) = (file.relative.to_owned(), HashMap::default());
        self.files.push(Module { path, root, is_closed, imports, defined });
    }

    pub(super) fn define(&mut self, file: usize, name: &str, receiver: &str, router: RouterId) {
        self.files[file].defined.insert(name.to_owned(), router);
        if !self.files[file].is_closed {
            let symbol = Symbol { file, router, receiver: receiver.to_owned() };
            self.by_name.entry(name.to_owned()).or_default().push(symbol);
        }
    }

    /// The module that `file` imports `name` from.
    pub(super) fn origin(&self, file: usize, name: &str) -> Option<&str> {
        self.files[file].imports.get(name).map(|(module, _)| module.as_str())
    }

    pub(super) fn find(&self, target: &Target, from: usize) -> Option<RouterId> {
        match target {
            Target::Module(module) => Some(self.files[self.module(module, from)?].root),
            Target::Name(words) if self.files[from].is_closed => self.imported(words, from, 0),
            Target::Name(words) => self.best_namesake(words, from),
        }
    }

    fn imported(&self, words: &[String], from: usize, hops: usize) -> Option<RouterId> {
        let (first, rest) = words.split_first()?;
        let Some((module, original)) = self.files[from].imports.get(first) else {
            return words.iter().rev().find_map(|word| self.files[from].defined.get(word)).copied();
        };
        let (file, words) = match self.module(&path::join(module, original), from) {
            Some(submodule) if self.files[from].path.ends_with(".py") => (submodule, rest.to_vec()),
            _ => (self.module(module, from)?, [std::slice::from_ref(original), rest].concat()),
        };
        // An index file may pass on what it imports itself.
        let inner = (hops < 4).then(|| self.imported(&words, file, hops + 1)).flatten();
        inner.or(Some(self.files[file].root))
    }

    fn module(&self, written: &str, from: usize) -> Option<usize> {
        let key = if written.starts_with('.') {
            let folder = path::parent(&self.files[from].path);
            format!("/{}", module_path(&path::normalize(&path::join(folder, written)).ok()?))
        } else {
            module_path(written.trim_start_matches(['@', '~', '#', '/'])).to_owned()
        };
        *self.by_path.get(&key).or_else(|| self.by_path.get(&format!("/{key}")))?
    }

    /// The definition whose type, file and folder the rest of the expression mentions most.
    fn best_namesake(&self, words: &[String], from: usize) -> Option<RouterId> {
        let (name, hints) = words.split_last()?;
        let namesakes = self.by_name.get(name).filter(|all| all.len() <= MOST_NAMESAKES)?;
        let plain = |word: &str| word.to_lowercase().replace('_', "");
        let hints: Vec<_> =
            hints.iter().map(|hint| plain(hint.trim_start_matches("New"))).collect();
        let fit = |symbol: &Symbol| {
            let path = &self.files[symbol.file].path;
            let tags = [&*symbol.receiver, path::stem(path), path::file_name(path::parent(path))];
            let tags = tags.map(plain).into_iter().filter(|tag| !tag.is_empty());
            let closeness = |tag: String| match hints.contains(&tag) {
                true => 2,
                false => usize::from(
                    hints.iter().any(|hint| hint.starts_with(tag.trim_end_matches('s'))),
                ),
            };
            let is_beside = path::parent(path) == path::parent(&self.files[from].path);
            (tags.map(closeness).sum::<usize>(), symbol.file == from, is_beside)
        };
        let mut fits: Vec<_> =
            namesakes.iter().map(|symbol| (fit(symbol), symbol.router)).collect();
        fits.sort_by_key(|(fit, _)| *fit);
        let (best, router) = fits.pop()?;
        fits.last().is_none_or(|(second, _)| *second < best).then_some(router)
    }
}

/// `path` as imports name it.
fn module_path(path: &str) -> &str {
    let is_source = |(_, extension): &(&str, &str)| Language::of_extension(extension).is_some();
    let path = path.rsplit_once('.').filter(is_source).map_or(path, |(bare, _)| bare);
    if matches!(path::file_name(path), "index" | "__init__") { path::parent(path) } else { path }
}

fn javascript_imports(tokens: &Tokens<'_>) -> HashMap<String, (String, String)> {
    let mut imports = HashMap::default();
    for at in tokens.all() {
        let (module, end) = match tokens.code(at) {
            "from" => (tokens.string(at + 1), at),
            "require" if tokens.before(at, 1) == "=" => (tokens.string(at + 2), at - 1),
            _ => continue,
        };
        let Some(module) = module.filter(|module| module.len() < 256) else { continue };
        let is_start =
            |code| matches!(code, "import" | "export" | "const" | "let" | "var" | ";" | "");
        for name in (0..end).rev().take(128).take_while(|&at| !is_start(tokens.code(at))) {
            let Some(local) = tokens.word(name) else { continue };
            let is_renamed = matches!(tokens.before(name, 1), "as" | ":");
            let original = if is_renamed { tokens.before(name, 2) } else { local };
            if !matches!(tokens.code(name + 1), "as" | ":") {
                imports.insert(local.to_owned(), (module.to_owned(), original.to_owned()));
            }
        }
    }
    imports
}

fn python_imports(tokens: &Tokens<'_>) -> HashMap<String, (String, String)> {
    let mut imports = HashMap::default();
    for at in tokens.all().filter(|&at| tokens.is(at, "import")) {
        let on_line = |other: &usize| tokens.line(*other) == tokens.line(at);
        let from = (0..at).rev().take(32).take_while(on_line).find(|&from| tokens.is(from, "from"));
        let module: String =
            from.map_or(0..0, |from| from + 1..at).map(|at| tokens.text(at)).collect();
        let bare = module.trim_start_matches('.');
        let up = "../".repeat((module.len() - bare.len()).saturating_sub(1));
        let start = if bare.len() < module.len() { "./" } else { "" };
        let module = format!("{start}{up}{}", bare.replace('.', "/"));
        let line = at + 1..(at + 1..).take(128).take_while(on_line).last().unwrap_or(at) + 1;
        for item in
            tokens.list(tokens.group(at + 1, "(").unwrap_or(line)).filter(|_| module.len() < 256)
        {
            let name = item.clone().take(32).take_while(|&at| !tokens.is(at, "as"));
            let original: String = name.map(|at| tokens.text(at)).collect();
            imports.insert(
                tokens.text(item.end - 1).to_owned(),
                (module.clone(), original.replace('.', "/")),
            );
        }
    }
    imports
}
