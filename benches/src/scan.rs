//! Scanning a generated workspace of source code, for the first time and again.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::measure::{Row, Setup, Target, process, race};

const REPOS: usize = 40;
const FILES: usize = 100;
const FUNCTIONS: usize = 20;

/// A scan that finds nothing changed, beside the first scan of the same files.
pub fn compare(setup: &Setup) -> Result<Vec<Row>> {
    let scan = |name: &str| -> Result<_> {
        let (root, cache) = (setup.scratch.join(name), setup.scratch.join(format!("{name}-cache")));
        generate(&root, REPOS)?;
        let mut command = setup.orienteer(&root, &["repos", "scan"]);
        command.env("XDG_CACHE_HOME", &cache);
        Ok((process(command), [root.join(".repo-orchestrator"), cache]))
    };
    let ((mut again, _), (mut first, written)) = (scan("again")?, scan("first")?);
    let mut anew = || {
        written.iter().for_each(|folder| _ = fs::remove_dir_all(folder));
        first();
    };
    let seconds = race([&mut again, &mut anew]);
    let registry = fs::read_to_string(written[0].join("registry.json"))?;
    ensure!(registry.matches("GET /").count() == REPOS * FILES, "the scan missed routes");
    let work = "An unchanged `repos scan`, 4,000 source files";
    Ok(vec![Row::time(work, "the first scan", seconds, Target::AtMost(0.15))])
}

/// The same services on every run. Each source file has about 4 kB and declares one route.
pub fn generate(root: &Path, repos: usize) -> Result<()> {
    let mut rng = Rng::with_seed(9);
    let mut word = || {
        let mut letters = Rng::with_seed(rng.u64(..5000));
        (0..letters.usize(4..10)).map(|_| letters.lowercase()).collect::<String>()
    };
    for repo in 0..repos {
        let folder = root.join(format!("service-{repo}"));
        for file in 0..FILES {
            let mut code = format!("app.get('/{}/{file}', handle);\n", word());
            for _ in 0..FUNCTIONS {
                let [name, item, store, field, fault] = [(); 5].map(|()| word());
                writeln!(code, "\n// Finds the {item} in the {store}.")?;
                writeln!(code, "export async function {name}({item}) {{")?;
                writeln!(code, "  const found = await {store}.find({{ {field}: {item}.id }});")?;
                writeln!(code, "  if (!found) throw new Error('{fault} is missing');")?;
                writeln!(code, "  return found.{field};\n}}")?;
            }
            let dir = folder.join(format!("src/part{}", file / 10));
            fs::create_dir_all(&dir)?;
            fs::write(dir.join(format!("module{file}.js")), code)?;
        }
        let readme: Vec<_> = (0..300).map(|_| word()).collect();
        fs::write(folder.join("README.md"), readme.join(" "))?;
        fs::write(folder.join("package.json"), format!(r#"{{"name": "service-{repo}"}}"#))?;
    }
    Ok(())
}
