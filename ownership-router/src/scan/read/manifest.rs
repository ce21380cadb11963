//! Package manifests: what a repo is called, what it is for and what it needs.

use plaintext::{Damage, FileError, Limits, Text, json, path};
use serde_json::Value;

use super::reader::Reader;
use crate::scan::facts::Link;
use crate::scan::frameworks;
use crate::scan::parse::{self, entries, text, xml};

type Parser = fn(&Text, &Limits) -> Result<Package, FileError>;

#[derive(Default)]
struct Package {
    name: String,
    description: String,
    keywords: Vec<String>,
    dependencies: Vec<String>,
    /// The dependencies that are given by a path, relative to the manifest.
    folders: Vec<String>,
    /// Those that are given as Gradle projects, such as `libs/money` for `:libs:money`.
    projects: Vec<String>,
}

/// The ecosystem, language and parser for each name that `layout::is_manifest` accepts.
fn format(name: &str) -> Option<(&'static str, &'static str, Parser)> {
    Some(match name {
        "package.json" => ("npm", "JavaScript", package_json),
        "composer.json" => ("composer", "PHP", package_json),
        "cargo.toml" => ("cargo", "Rust", cargo_toml),
        "go.mod" => ("go", "Go", go_mod),
        "pyproject.toml" => ("python", "Python", pyproject_toml),
        "requirements.txt" | "requirements.in" => ("python", "Python", requirements_txt),
        "pom.xml" => ("maven", "Java", pom_xml),
        "build.gradle" | "build.gradle.kts" => ("maven", "Java", build_gradle),
        "gemfile" => ("gem", "Ruby", gemfile),
        "mix.exs" => ("hex", "Elixir", mix_exs),
        _ if name.ends_with(".csproj") => ("nuget", "C#", csproj),
        _ => return None,
    })
}

pub(super) fn read(reader: &mut Reader<'_>, file: &Text) -> Result<(), FileError> {
    let at = file.path();
    let Some((ecosystem, language, parse)) = format(&path::file_name(at).to_ascii_lowercase())
    else {
        return Ok(());
    };
    let package = file.refuse_conflict_markers().and_then(|()| parse(file, reader.limits));
    let is_typed = package
        .iter()
        .flat_map(|package| &package.dependencies)
        .any(|name| name == "typescript" || name.starts_with("@types/"));
    reader
        .facts
        .languages
        .entry(if is_typed { "TypeScript" } else { language }.into())
        .or_default();
    let package = package?;
    let keywords: Vec<_> = package.keywords.iter().map(String::as_str).collect();
    let short_name = package.name.rsplit(['/', ':']).next().unwrap_or_default();
    reader.describe(short_name, &package.description, &keywords);

    let canonical = |name: &str| match ecosystem {
        "python" | "cargo" => name.to_lowercase().replace(['_', '.'], "-"),
        _ => name.to_lowercase(),
    };
    let link = |name: &str| match ecosystem {
        "go" => Link::GoPath(name.to_owned()),
        _ => Link::Package(ecosystem.into(), canonical(name)),
    };
    let facts = &mut reader.facts;
    facts.offers.extend((!package.name.is_empty()).then(|| link(&package.name)));
    for name in &package.dependencies {
        facts.frameworks.extend(frameworks::of(ecosystem, &canonical(name)).map(String::from));
        facts.need(link(name), at);
    }
    // A project's path starts at the settings script, so only one at the root gives its folder.
    let is_at_root = |file| reader.source.exists(file).unwrap_or(false);
    if !package.projects.is_empty()
        && ["settings.gradle", "settings.gradle.kts"].into_iter().any(is_at_root)
    {
        package.projects.iter().for_each(|folder| facts.need(Link::Folder(folder.clone()), at));
    }
    for folder in &package.folders {
        if let Ok(folder) = path::normalize(&path::join(path::parent(at), folder)) {
            facts.need(Link::Folder(folder), at);
        }
    }
    Ok(())
}

impl Package {
    /// From a table with the keys that npm, Composer, Cargo and Python all use.
    fn described_by(table: &Value) -> Self {
        Self {
            name: text(&table["name"]).to_owned(),
            description: text(&table["description"]).to_owned(),
            keywords: json::strings(&table["keywords"]).map(String::from).collect(),
            ..Self::default()
        }
    }

    /// Adds a table of names, each with a version or with a table of its own.
    fn add_dependencies(&mut self, table: &Value) {
        for (name, source) in entries(table) {
            self.dependencies.push(source["package"].as_str().unwrap_or(name).to_owned());
            let local = ["file:", "link:"].iter().find_map(|p| text(source).strip_prefix(p));
            self.folders.extend(local.or(source["path"].as_str()).map(str::to_owned));
        }
    }
}

fn package_json(file: &Text, limits: &Limits) -> Result<Package, FileError> {
    let manifest = json::parse(file, limits)?;
    if !manifest.is_object() {
        return Err(malformed(file, "a manifest is an object"));
    }
    let mut package = Package::described_by(&manifest);
    let tables = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
    for key in tables.into_iter().chain(["require"]) {
        package.add_dependencies(&manifest[key]);
    }
    Ok(package)
}

fn cargo_toml(file: &Text, _: &Limits) -> Result<Package, FileError> {
    let manifest = parse::toml(file)?;
    let mut package = Package::described_by(&manifest["package"]);
    for table in cargo_dependencies(&manifest).chain([&manifest["workspace"]["dependencies"]]) {
        package.add_dependencies(table);
    }
    Ok(package)
}

/// A Cargo package's tables of dependencies.
pub(in crate::scan) fn cargo_dependencies(manifest: &Value) -> impl Iterator<Item = &Value> {
    let holders = entries(&manifest["target"]).map(|(_, target)| target).chain([manifest]);
    let keys = ["dependencies", "dev-dependencies", "build-dependencies"];
    holders.flat_map(move |holder| keys.map(|key| &holder[key]))
}

fn pyproject_toml(file: &Text, _: &Limits) -> Result<Package, FileError> {
    let manifest = parse::toml(file)?;
    let (project, poetry) = (&manifest["project"], &manifest["tool"]["poetry"]);
    let mut package = Package::described_by(if project.is_null() { poetry } else { project });
    package.add_dependencies(&poetry["dependencies"]);
    package.add_dependencies(&manifest["tool"]["uv"]["sources"]);
    let extras = entries(&project["optional-dependencies"]).map(|(_, list)| list);
    let requirements = extras.chain([&project["dependencies"]]).flat_map(json::list);
    package.dependencies.extend(requirements.map(|line| requirement_name(text(line))));
    Ok(package)
}

fn requirements_txt(file: &Text, _: &Limits) -> Result<Package, FileError> {
    let lines = || file.as_str().lines().map(|line| line.trim().trim_start_matches("-e "));
    Ok(Package {
        dependencies: lines().map(requirement_name).collect(),
        folders: lines().filter(|line| line.starts_with("..")).map(str::to_owned).collect(),
        ..Package::default()
    })
}

fn requirement_name(line: &str) -> String {
    line.chars().take_while(|c| c.is_alphanumeric() || "-_.".contains(*c)).collect()
}

fn go_mod(file: &Text, _: &Limits) -> Result<Package, FileError> {
    let (mut package, mut block) = (Package::default(), None);
    for line in file.as_str().lines().filter(|line| !line.contains("// indirect")) {
        let code = line.split("//").next().unwrap_or_default();
        let words: Vec<_> = code.split_whitespace().map(|word| word.trim_matches('"')).collect();
        match (block, &words[..]) {
            (_, [")"]) => block = None,
            (None, [directive, "("]) => block = Some(*directive),
            (None, ["module", name]) => package.name = (*name).to_owned(),
            (None, ["require", name, _]) | (Some("require"), [name, _]) => {
                package.dependencies.push((*name).to_owned());
            }
            (_, [.., "=>", folder]) => package.folders.push((*folder).to_owned()),
            _ => {}
        }
    }
    match block {
        Some(_) => Err(FileError::damaged(file.path(), Damage::CutShort)),
        None if package.name.is_empty() => Err(malformed(file, "a `module` line is missing")),
        None => Ok(package),
    }
}

fn pom_xml(file: &Text, limits: &Limits) -> Result<Package, FileError> {
    let project = xml::root(file, limits)?;
    let parent = project.all("parent").next();
    let own_group = project.text_of("groupId").or_else(|| parent?.text_of("groupId"));
    let coordinates = |element: &xml::Element| {
        let group = element.text_of("groupId").filter(|group| !group.starts_with("${"));
        let group = group.or(own_group).filter(|group| group.len() < 256).unwrap_or_default();
        format!("{group}:{}", element.text_of("artifactId").unwrap_or_default())
    };
    let dependencies = project.all("dependencies").flat_map(|list| list.all("dependency"));
    Ok(Package {
        name: coordinates(&project),
        description: project.text_of("description").unwrap_or_default().to_owned(),
        dependencies: dependencies.chain(parent).map(coordinates).collect(),
        ..Package::default()
    })
}

/// A build script is a program, so this only looks at its quoted names.
fn build_gradle(file: &Text, _: &Limits) -> Result<Package, FileError> {
    let mut package = Package::default();
    for line in file.as_str().lines().filter(|line| !line.trim_start().starts_with("//")) {
        if let Some((_, accessor)) = line.split_once("(projects.").or(line.split_once(" projects."))
        {
            // Gradle spells the project `:core:data-test` as `projects.core.dataTest`.
            let accessor = requirement_name(accessor).replace('.', "/");
            let hyphenated = accessor
                .chars()
                .flat_map(|c| c.is_uppercase().then_some('-').into_iter().chain(c.to_lowercase()));
            package.projects.push(hyphenated.collect());
        }
        let Some(quoted) = line.split(['"', '\'']).nth(1) else { continue };
        if line.contains("project(") {
            package.projects.push(quoted.trim_start_matches(':').replace(':', "/"));
            package.folders.push(format!("../{}", quoted.rsplit(':').next().unwrap_or(quoted)));
        } else {
            package.dependencies.push(quoted.split(':').take(2).collect::<Vec<_>>().join(":"));
        }
    }
    Ok(package)
}

fn csproj(file: &Text, limits: &Limits) -> Result<Package, FileError> {
    let project = xml::root(file, limits)?;
    let included = |kind| {
        let items = project.all("ItemGroup").flat_map(move |group| group.all(kind));
        items.filter_map(|item| item.attribute("Include"))
    };
    let description = project.all("PropertyGroup").find_map(|group| group.text_of("Description"));
    let packages = included("PackageReference").chain(project.attribute("Sdk"));
    Ok(Package {
        name: path::stem(file.path()).to_owned(),
        description: description.unwrap_or_default().to_owned(),
        dependencies: packages.map(str::to_owned).collect(),
        folders: included("ProjectReference").map(|path| path.replace('\\', "/")).collect(),
        ..Package::default()
    })
}

fn gemfile(file: &Text, _: &Limits) -> Result<Package, FileError> {
    let gems = file.as_str().lines().filter_map(|line| line.trim().strip_prefix("gem "));
    let names = gems.filter_map(|rest| rest.split(['"', '\'']).nth(1));
    Ok(Package { dependencies: names.map(str::to_owned).collect(), ..Package::default() })
}

fn mix_exs(file: &Text, _: &Limits) -> Result<Package, FileError> {
    let after = |mark| file.as_str().split(mark).skip(1).map(requirement_name);
    let name = after(" app: :").next().unwrap_or_default();
    Ok(Package { name, dependencies: after("{:").collect(), ..Package::default() })
}

fn malformed(file: &Text, message: &str) -> FileError {
    FileError::damaged(file.path(), Damage::Syntax { line: 1, column: 1, message: message.into() })
}
