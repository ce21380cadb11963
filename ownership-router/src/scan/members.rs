//! The members that the workspace files at a project's root declare.

use foldhash::HashSet;
use plaintext::{FileError, Limits, Source, Text, Warning, json, path};
use serde_json::Value;

use super::parse::tokens::Tokens;
use super::parse::{self, xml};
use super::read::manifest::cargo_dependencies;
use crate::registry::globs;
use plaintext::kinds::Language;

struct Reader<'a> {
    source: &'a dyn Source,
    limits: &'a Limits,
    warnings: &'a mut Vec<Warning>,
}

/// Their folders, or patterns for them, where `!` leaves out. An empty one is the root itself.
pub(crate) fn read(
    source: &dyn Source,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Vec<String> {
    let mut reader = Reader { source, limits, warnings };
    let data = |file: &Text| Ok(parse::documents(file, limits)?.pop().unwrap_or_default());
    let tables = [
        reader.cargo(),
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
    fn parse<T: Default>(
        &mut self,
        file: &str,
        parse: impl FnOnce(&Text) -> Result<T, FileError>,
    ) -> T {
        let parse = |text: Text| text.refuse_conflict_markers().and_then(|()| parse(&text));
        let text = Text::read(self.source, file, self.limits.note_bytes, self.warnings);
        text.and_then(|text| text.map_or(Ok(T::default()), parse)).unwrap_or_else(|error| {
            self.warnings.push(Warning::skipped(file, &error));
            T::default()
        })
    }

    /// Cargo also counts the packages in the workspace that a member depends on by path.
    fn cargo(&mut self) -> Vec<String> {
        let root = self.parse("Cargo.toml", parse::toml);
        let workspace = &root["workspace"];
        let mut members: Vec<_> = json::strings(&workspace["members"]).map(String::from).collect();
        let excluded = json::strings(&workspace["exclude"]).filter_map(|dir| inside("", &dir));
        let excluded: Vec<_> = excluded.collect();
        let patterns = members.iter().filter_map(|pattern| inside("", pattern));
        let listed = patterns.flat_map(|pattern| globs::folders(self.source, &pattern, &|_| true));
        let mut pending: Vec<_> = listed.chain(workspace.is_object().then(String::new)).collect();
        let (mut seen, mut by_path) = (HashSet::from_iter(pending.clone()), Vec::new());
        while let Some(dir) = pending.pop() {
            let manifest = self.parse(&path::join(&dir, "Cargo.toml"), parse::toml);
            for (name, dependency) in cargo_dependencies(&manifest).flat_map(parse::entries) {
                let (base, dependency) = match dependency["workspace"] == true {
                    true => ("", &workspace["dependencies"][name]),
                    false => (&*dir, dependency),
                };
                if let Some(folder) = dependency["path"].as_str().and_then(|to| inside(base, to))
                    && !excluded.iter().any(|out| path::is_within(&folder, out))
                    && seen.insert(folder.clone())
                {
                    pending.push(folder.clone());
                    by_path.push(folder);
                }
            }
        }
        by_path.sort_unstable();
        // The root's own package may keep its source among the members, in a folder with no manifest.
        let targets = json::list(&root["bin"]).iter().chain([&root["lib"]]);
        let folders = targets.filter_map(|target| target["path"].as_str()).map(path::parent);
        let is_beside = |dir: &&str| {
            dir.contains('/') && members.iter().any(|one| path::parent(one) == path::parent(dir))
        };
        let own: Vec<_> = folders.filter(is_beside).map(str::to_owned).collect();
        members.extend(by_path.into_iter().chain(own));
        members.extend(excluded.iter().map(|dir| format!("!{dir}/**")));
        members
    }

    /// A module that has modules of its own only gathers them, and is no component.
    fn maven(&mut self) -> Vec<String> {
        let (mut members, mut pending) = (Vec::new(), vec![String::new()]);
        let (mut seen, source, limits) =
            (HashSet::from_iter([String::new()]), self.source, self.limits);
        while let Some(dir) = pending.pop() {
            let modules = self.parse(&path::join(&dir, "pom.xml"), |file| {
                let project = xml::root(file, limits)?;
                let profiles = project.all("profiles").flat_map(|list| list.all("profile"));
                let mut modules = Vec::new();
                for holder in profiles.chain([&project]) {
                    for (list, item) in [("modules", "module"), ("subprojects", "subproject")] {
                        let items = holder.all(list).flat_map(|list| list.all(item));
                        modules.extend(items.map(|one| one.text().to_owned()));
                    }
                }
                // Maven 4 finds the subprojects of a parent that has no list of them.
                if project.text_of("packaging") == Some("pom")
                    && project.text_of("modelVersion").is_some_and(|version| version >= "4.1")
                    && project.all("modules").chain(project.all("subprojects")).next().is_none()
                {
                    let names = source.list(&dir)?.into_iter().filter(globs::is_plain_folder);
                    modules.extend(names.map(|entry| entry.name).filter(|name| {
                        source
                            .exists(&path::join(&dir, &format!("{name}/pom.xml")))
                            .unwrap_or(false)
                    }));
                }
                Ok(modules)
            });
            for module in &modules {
                let folder = if module.ends_with(".xml") { path::parent(module) } else { module };
                pending.extend(inside(&dir, folder).filter(|folder| seen.insert(folder.clone())));
            }
            if modules.is_empty() && !dir.is_empty() {
                members.push(dir);
            }
        }
        members.sort_unstable();
        members
    }
}

/// npm has a bare list, yarn and pnpm have `packages`, and uv `members` and `exclude`.
fn listed(workspace: &Value) -> Vec<String> {
    let lists = [workspace, &workspace["packages"], &workspace["members"]];
    let included =
        lists.into_iter().flat_map(json::list).filter_map(Value::as_str).map(str::to_owned);
    included
        .chain(json::strings(&workspace["exclude"]).map(|pattern| format!("!{pattern}")))
        .collect()
}

/// The folder that `relative` leads to from `dir`, unless that is outside the project.
fn inside(dir: &str, relative: &str) -> Option<String> {
    path::normalize(&path::join(dir, relative)).ok().filter(|_| !relative.starts_with('/'))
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
