//! The members that the workspace files at a project's root declare.

use foldhash::HashSet;
use plaintext::{FileError, Limits, Source, Text, Warning, json, path};
use serde_json::Value;

use super::parse::tokens::Tokens;
use super::parse::{self, xml};
use crate::registry::sources::Language;

struct Reader<'a> {
    source: &'a dyn Source,
    limits: &'a Limits,
    warnings: &'a mut Vec<Warning>,
}

/// Their folders, or patterns for them, where `!` leaves out. An empty one is the root itself.
pub(super) fn read(
    source: &dyn Source,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Vec<String> {
    let mut reader = Reader { source, limits, warnings };
    let data = |file: &Text| Ok(parse::documents(file, limits)?.pop().unwrap_or_default());
    let tables = [
        reader.parse("Cargo.toml", |file| Ok(cargo(&parse::toml(file)?))),
        reader.parse("pyproject.toml", |file| {
            Ok(listed(&parse::toml(file)?["tool"]["uv"]["workspace"]))
        }),
        reader.parse("package.json", |file| {
            data(file).map(|root: Value| listed(&root["workspaces"]))
        }),
        reader.parse("pnpm-workspace.yaml", |file| data(file).map(|root| listed(&root))),
        reader.parse("lerna.json", |file| data(file).map(|root| listed(&root))),
        reader.parse("go.work", |file| Ok(go_work(file.as_str()))),
        reader.parse("settings.gradle", |file| Ok(gradle(source, file.as_str()))),
        reader.parse("settings.gradle.kts", |file| Ok(gradle(source, file.as_str()))),
        reader.maven(),
    ];
    let mut seen = HashSet::default();
    let normal = |written: String| {
        let (sign, pattern) = written.strip_prefix('!').map_or(("", &*written), |rest| ("!", rest));
        let pattern = path::normalize(&pattern.trim().replace('\\', "/")).ok()?;
        Some(format!("{sign}{pattern}"))
            .filter(|pattern| pattern != "!" && seen.insert(pattern.clone()))
    };
    tables.into_iter().flatten().filter_map(normal).collect()
}

impl Reader<'_> {
    /// A file that cannot be read costs a warning, and declares nothing.
    fn parse(
        &mut self,
        file: &str,
        parse: impl FnOnce(&Text) -> Result<Vec<String>, FileError>,
    ) -> Vec<String> {
        let parse = |text: Text| text.refuse_conflict_markers().and_then(|()| parse(&text));
        let text = Text::read(self.source, file, self.limits.note_bytes, self.warnings);
        text.and_then(|text| text.map_or(Ok(Vec::new()), parse)).unwrap_or_else(|error| {
            self.warnings.push(Warning::skipped(file, &error));
            Vec::new()
        })
    }

    /// A module that has modules of its own only gathers them, and is no component.
    fn maven(&mut self) -> Vec<String> {
        let (mut members, mut pending) = (Vec::new(), vec![String::new()]);
        let (mut seen, limits) = (HashSet::from_iter([String::new()]), self.limits);
        while let Some(dir) = pending.pop() {
            let modules = self.parse(&path::join(&dir, "pom.xml"), |file| {
                let project = xml::root(file, limits)?;
                let profiles = project.all("profiles").flat_map(|list| list.all("profile"));
                let lists = profiles.chain([&project]).flat_map(|holder| holder.all("modules"));
                Ok(lists
                    .flat_map(|list| list.all("module"))
                    .map(|one| one.text().to_owned())
                    .collect())
            });
            for module in &modules {
                let folder = if module.ends_with(".xml") { path::parent(module) } else { module };
                let folder = path::normalize(&path::join(&dir, folder)).ok();
                pending.extend(folder.filter(|folder| seen.insert(folder.clone())));
            }
            if modules.is_empty() && !dir.is_empty() {
                members.push(dir);
            }
        }
        members.sort_unstable();
        members
    }
}

/// npm has a bare list, yarn and pnpm have `packages`, and Cargo and uv `members` and `exclude`.
fn listed(workspace: &Value) -> Vec<String> {
    let lists = [workspace, &workspace["packages"], &workspace["members"]];
    let included =
        lists.into_iter().flat_map(json::list).filter_map(Value::as_str).map(str::to_owned);
    included
        .chain(json::strings(&workspace["exclude"]).map(|pattern| format!("!{pattern}")))
        .collect()
}

/// The root's own package may keep its source among the members, in a folder with no manifest.
fn cargo(manifest: &Value) -> Vec<String> {
    let mut members = listed(&manifest["workspace"]);
    let targets = json::list(&manifest["bin"]).iter().chain([&manifest["lib"]]);
    let folders = targets.filter_map(|target| target["path"].as_str()).map(path::parent);
    let is_beside = |dir: &&str| {
        dir.contains('/') && members.iter().any(|one| path::parent(one) == path::parent(dir))
    };
    let own: Vec<_> = folders.filter(is_beside).map(str::to_owned).collect();
    members.extend(own);
    members
}

fn go_work(text: &str) -> Vec<String> {
    let (mut members, mut in_block) = (Vec::new(), false);
    for line in text.lines().map(|line| line.split("//").next().unwrap_or_default().trim()) {
        let used = line.strip_prefix("use").filter(|rest| rest.starts_with([' ', '\t', '(']));
        let Some(rest) = used.or(in_block.then_some(line)).map(str::trim) else { continue };
        in_block = (in_block || rest.starts_with('(')) && !rest.ends_with(')');
        let folder = rest.trim_matches(['(', ')', ' ', '"', '`']);
        members.extend((!folder.is_empty()).then(|| folder.to_owned()));
    }
    members
}

/// A settings script is a program, so this reads only `include` and `projectDir` with plain strings.
fn gradle(source: &dyn Source, script: &str) -> Vec<String> {
    let tokens = Tokens::new(script, Language::Kotlin);
    let mut projects = Vec::<(&str, String)>::new();
    for at in tokens.all() {
        if tokens.is(at, "include") {
            let bare = (at + 1..)
                .step_by(2)
                .take_while(|&next| next == at + 1 || tokens.is(next - 1, ","));
            let arguments: Vec<_> =
                tokens.group(at + 1, "(").map_or_else(|| bare.collect(), Vec::from_iter);
            let names = arguments.into_iter().filter_map(|at| tokens.string(at));
            let names = names.map(|name| name.trim_start_matches(':'));
            projects.extend(names.map(|name| (name, name.replace(':', "/"))));
        } else if tokens.is(at, "projectDir") && tokens.before(at, 5) == "project" {
            let name = tokens.text(at - 3).trim_start_matches(':');
            let line =
                (at..tokens.all().end).take_while(|&next| tokens.line(next) == tokens.line(at));
            let moved = projects.iter_mut().find(|project| project.0 == name);
            if let Some((project, folder)) =
                moved.zip(line.filter_map(|at| tokens.string(at)).last())
            {
                // `"$rootDir/libs/money"` starts at the root, as a relative path does.
                let relative = folder.split_once('/').filter(|_| folder.starts_with('$'));
                project.1 = relative.map_or(folder, |(_, rest)| rest).to_owned();
            }
        }
    }
    let folders: Vec<_> = projects.into_iter().map(|(_, folder)| folder).collect();
    let parents: HashSet<_> = folders.iter().map(|folder| path::parent(folder)).collect();
    let only_gathers = |folder: &str| {
        parents.contains(folder)
            && source.list(&path::join(folder, "src")).is_ok_and(|all| all.is_empty())
    };
    folders.iter().filter(|folder| !only_gathers(folder)).cloned().collect()
}
