//! The definitions of one file, and the most used ones of many.

use std::fmt;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use plaintext::kinds::Role;
use plaintext::{one_line, path};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::uses::{self, Opened};
use crate::code::{Code, identifiers};
use crate::files::fields;
use crate::outline::{Definition, Kind, guess};
use crate::search::best::best;
use crate::snapshot::Snapshot;
use crate::{Error, Result};

/// The most of a signature that is given.
const SIGNATURE_LINES: usize = 8;
const SIGNATURE_BYTES: usize = 160;

/// The definitions in a file or a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Map {
    /// A file's are in the order of their lines. A folder's have the most used first.
    pub symbols: Vec<Symbol>,
    /// How many more there are that did not fit.
    pub omitted: usize,
}

/// A definition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Symbol {
    /// From the root.
    pub path: String,
    /// Its own name.
    pub name: String,
    /// The type or module that it belongs to.
    pub parent: Option<String>,
    /// What it is.
    pub kind: Kind,
    /// The first and the last, from 1.
    pub lines: [usize; 2],
    /// Its head, as one line.
    pub signature: String,
    #[serde(skip)]
    depth: usize,
}

/// A definition of the folder, before its file is parsed.
struct Lead {
    doc: u32,
    line: usize,
    /// The hashes of its name and of its type's.
    name: u64,
    owner: Option<u64>,
}

pub(crate) fn outline(snapshot: &Snapshot, asked: &str, tokens: usize) -> Result<Map> {
    let (files, path) = (&snapshot.files, path::normalize(asked)?);
    let docs = files.at_or_below(&path);
    if docs.is_empty() && !path.is_empty() {
        return Err(Error::NotInScope { path: asked.to_owned() });
    }
    if files.doc(&path).is_none() {
        return of_folder(snapshot, docs, tokens);
    }
    // A file that cannot be read must not pass for one with no definitions.
    let code = Code::read(&*snapshot.source, &path)?;
    let opened = uses::outlined(snapshot, Vec::from_iter(code.map(|code| (docs.start, code))))?;
    let all = opened
        .iter()
        .flat_map(|file| file.outline.definitions.iter().map(|it| symbol(&path, file, it)));
    Ok(Map { symbols: all.collect(), omitted: 0 })
}

fn of_folder(snapshot: &Snapshot, docs: Range<u32>, tokens: usize) -> Result<Map> {
    let (files, counter) = (&snapshot.files, &snapshot.options.counter);
    let is_own = |doc: &u32| {
        let traits = files.traits[*doc as usize];
        files.is_code(*doc) && !traits.is_generated && !traits.is_vendored
    };
    let is_product = |doc: &u32| is_own(doc) && files.traits[*doc as usize].role == Role::Product;
    // A folder of tests or examples has a map too, if it is asked for.
    let mut mapped = Vec::from_iter(docs.clone().filter(is_product));
    if mapped.is_empty() {
        mapped.extend(docs.filter(is_own));
    }
    let leads = Vec::from_iter(
        snapshot.options.read.map(&mapped, |&doc| leads(snapshot, doc))?.into_iter().flatten(),
    );
    let users = Vec::from_iter((0..files.len() as u32).filter(is_own));
    // No line of a map takes fewer tokens than five.
    let ranked =
        best(scores(snapshot, &leads, &users)?.into_iter().zip(0..).collect(), tokens / 5 + 1);

    let (mut map, mut opened, mut spent) = (Map::default(), HashMap::<u32, Opened>::default(), 12);
    let mut named = HashSet::default();
    'fill: for batch in ranked.chunks(32) {
        let batch = Vec::from_iter(batch.iter().map(|(_, at)| &leads[*at as usize]));
        let mut new =
            Vec::from_iter(batch.iter().map(|it| it.doc).filter(|doc| !opened.contains_key(doc)));
        new.sort_unstable();
        new.dedup();
        opened
            .extend(uses::open(snapshot, &new, |_| true)?.into_iter().map(|file| (file.doc, file)));
        for (lead, file) in
            batch.into_iter().filter_map(|lead| Some((lead, opened.get(&lead.doc)?)))
        {
            let mut all = file.outline.definitions.iter();
            let is_lead = |it: &&Definition| {
                file.code.line_at(it.name.start) == lead.line && it.kind != Kind::Impl
            };
            let Some(definition) = all.find(is_lead) else { continue };
            let symbol = Symbol { depth: 0, ..symbol(files.path(lead.doc), file, definition) };
            spent += counter.count(&format!("{symbol:#}\n"));
            spent += if named.insert(lead.doc) { counter.count(&symbol.path) + 1 } else { 0 };
            if spent > tokens {
                break 'fill;
            }
            map.symbols.push(symbol);
        }
    }
    map.omitted = leads.len() - map.symbols.len();
    Ok(map)
}

fn leads(snapshot: &Snapshot, doc: u32) -> Vec<Lead> {
    let Some(code) = snapshot.code(doc) else { return Vec::new() };
    let (hash, mut seen) = (|name: &str| xxh3_64(name.as_bytes()), HashSet::default());
    let mut leads = Vec::new();
    for it in guess::definitions(snapshot.files.path(doc), &code) {
        let (name, owner) = (hash(it.name(&code)), it.owner(&code).map(hash));
        let is_local = it.depth > 0 && owner.is_none();
        let is_module = it.kind == Kind::Module && it.lines.len() < 2;
        if !is_local
            && !is_module
            && it.kind != Kind::Impl
            && owner != Some(name)
            && seen.insert((name, owner))
        {
            leads.push(Lead { doc, line: it.lines.start, name, owner });
        }
    }
    leads
}

/// For each lead, the other files that have its name and can mean it, shared among its namesakes.
fn scores(snapshot: &Snapshot, leads: &[Lead], users: &[u32]) -> Result<Vec<f32>> {
    let files = &snapshot.files;
    let module = |doc: u32| xxh3_64(fields::module_name(files.path(doc)).as_bytes());
    let wanted: HashSet<u64> = leads.iter().flat_map(|it| [it.name, module(it.doc)]).collect();
    // The wanted names of a file, each with whether it is ever written as more than a plain word.
    let names_of = |&doc: &u32| {
        let mut names = HashMap::<u64, bool>::default();
        let code = snapshot.code(doc);
        for line in code
            .iter()
            .flat_map(|code| code.lines())
            .filter(|it| !guess::is_comment(it.trim_ascii()))
        {
            for name in identifiers(line) {
                let (hash, end) = (
                    xxh3_64(name.as_bytes()),
                    name.as_ptr().addr() - line.as_ptr().addr() + name.len(),
                );
                if wanted.contains(&hash) {
                    let is_plain = name.bytes().all(|byte| byte.is_ascii_lowercase());
                    *names.entry(hash).or_default() |= !is_plain
                        || (line[end..].starts_with('(')
                            && !line[..end - name.len()].ends_with('.'));
                }
            }
        }
        Vec::from_iter(names)
    };
    let (mut holders, mut callers) =
        (HashMap::<u64, Vec<u32>>::default(), HashMap::<u64, Vec<u32>>::default());
    for (names, &doc) in snapshot.options.read.map(users, names_of)?.into_iter().zip(users) {
        for (name, is_use) in names {
            holders.entry(name).or_default().push(doc);
            callers.entry(name).or_default().extend(is_use.then_some(doc));
        }
    }
    let mut namesakes = HashMap::<u64, f32>::default();
    leads.iter().for_each(|lead| *namesakes.entry(lead.name).or_default() += 1.0);
    let score = |lead: &Lead| {
        let [callers, near] =
            [callers.get(&lead.name), holders.get(&lead.owner.unwrap_or(module(lead.doc)))]
                .map(|docs| docs.map_or(&[][..], Vec::as_slice));
        let (few, many) =
            if callers.len() < near.len() { (callers, near) } else { (near, callers) };
        let sure =
            few.iter().filter(|doc| **doc != lead.doc && many.binary_search(doc).is_ok()).count()
                as f32;
        let rivals = namesakes[&lead.name];
        match lead.owner {
            Some(_) => sure / (2.0 * rivals.sqrt()),
            // It may also be had through a package that exports it.
            None => (sure + callers.len().saturating_sub(1) as f32 / rivals) / 2.0,
        }
    };
    Ok(leads.iter().map(score).collect())
}

fn symbol(path: &str, file: &Opened, definition: &Definition) -> Symbol {
    let code = &file.code;
    let (mut signature, first) = (String::new(), code.line_at(definition.name.start));
    for line in (first..definition.lines.end).take(SIGNATURE_LINES) {
        let gap = if signature.is_empty() || signature.ends_with('(') { "" } else { " " };
        signature.extend([gap, code.shown(line).trim()]);
        if signature.matches('(').count() <= signature.matches(')').count() {
            break;
        }
    }
    let mut signature =
        signature.replace(", )", ")").trim_end_matches([' ', '{', ':', ';', ',']).to_owned();
    if signature.len() > SIGNATURE_BYTES {
        signature.truncate(signature.floor_char_boundary(SIGNATURE_BYTES));
        signature.push('…');
    }
    Symbol {
        path: path.to_owned(),
        name: definition.name(code).to_owned(),
        parent: definition.owner(code).map(str::to_owned),
        kind: definition.kind,
        lines: [definition.lines.start + 1, definition.lines.end],
        signature,
        depth: definition.depth,
    }
}

/// Its lines and its signature. With `#`, a member whose type is not above it names that type.
impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:indent$}{}", "", self.lines[0], indent = 2 + 2 * self.depth)?;
        if self.lines[1] > self.lines[0] {
            write!(f, "-{}", self.lines[1])?;
        }
        let is_unsaid = |parent: &&String| {
            f.alternate() && self.depth == 0 && !self.signature.contains(*parent)
        };
        let parent =
            self.parent.as_ref().filter(is_unsaid).map_or(String::new(), |it| format!("{it}: "));
        write!(f, " {}{}", one_line(&parent), one_line(&self.signature))
    }
}

/// Each file, in the order in which it first comes, with its definitions by line.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut order = HashMap::<&str, usize>::default();
        self.symbols
            .iter()
            .zip(0..)
            .for_each(|(symbol, at)| _ = order.entry(&symbol.path).or_insert(at));
        let mut symbols = Vec::from_iter(&self.symbols);
        symbols.sort_by_key(|symbol| (order[&*symbol.path], symbol.lines[0]));
        for symbols in symbols.chunk_by(|a, b| a.path == b.path) {
            writeln!(f, "{}", one_line(&symbols[0].path))?;
            symbols.iter().try_for_each(|symbol| writeln!(f, "{symbol:#}"))?;
        }
        match self.omitted {
            0 if symbols.is_empty() => writeln!(f, "No definitions."),
            0 => Ok(()),
            more => writeln!(f, "{more} more are less used."),
        }
    }
}
