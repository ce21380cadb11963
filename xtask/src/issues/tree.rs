//! The files of one commit, read from git's objects with no checkout.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use plaintext::{Changes, Entry, FileError, Source, Store, Version, path};

use crate::shell;

#[derive(Debug)]
pub(crate) struct Tree {
    location: PathBuf,
    folders: HashMap<String, Vec<Entry>>,
    blobs: HashMap<String, String>,
    /// `git cat-file --batch`.
    reader: Mutex<Child>,
}

impl Tree {
    pub(super) fn open(git_dir: &Path, commit: &str) -> Result<Self> {
        let location = git_dir.canonicalize()?;
        let git = |args: &str| {
            let mut git = shell::command("git");
            git.arg("-C").arg(&location).args(args.split(' '));
            git
        };
        let (mut folders, mut blobs) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        let listing = shell::output(git("ls-tree -r -t -z").arg(commit))?;
        for (head, file) in listing.split('\0').filter_map(|line| line.split_once('\t')) {
            let entry = match Vec::from_iter(head.split(' '))[..] {
                [_, "tree", _] => Entry::dir(path::file_name(file)),
                ["100644" | "100755", _, id] => {
                    blobs.insert(file.to_owned(), id.to_owned());
                    Entry::file(path::file_name(file))
                }
                _ => continue,
            };
            folders.entry(path::parent(file).to_owned()).or_default().push(entry);
        }
        let reader =
            git("cat-file --batch").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        Ok(Self { location, folders, blobs, reader: Mutex::new(reader) })
    }

    /// A mirror may lack its largest blobs, which then read as empty.
    fn blob(&self, id: &str) -> io::Result<Vec<u8>> {
        let reader = &mut *self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let pipes = reader.stdin.as_mut().zip(reader.stdout.as_mut());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_all(format!("{id}\n").as_bytes())?;
        let (mut output, mut head) = (BufReader::new(output), String::new());
        output.read_line(&mut head)?;
        let Some(Ok(size)) = head.split_whitespace().nth(2).map(str::parse::<usize>) else {
            return Ok(Vec::new());
        };
        let mut bytes = vec![0; size + 1];
        output.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }
}

impl Source for Tree {
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        Ok(self.folders.get(dir).cloned().unwrap_or_default())
    }

    fn read(&self, path: &str, limit: u64) -> Result<Option<Vec<u8>>, FileError> {
        let bytes = self.blobs.get(path).map(|id| self.blob(id)).transpose();
        match bytes.map_err(|cause| FileError::io(path, cause))? {
            Some(bytes) if bytes.len() as u64 > limit => {
                Err(FileError::TooLarge { path: path.to_owned(), limit })
            }
            bytes => Ok(bytes),
        }
    }

    fn version(&self, path: &str) -> Result<Option<Version>, FileError> {
        Ok(self.blobs.get(path).map(Version::of))
    }

    fn location(&self) -> Option<&Path> {
        Some(&self.location)
    }
}

impl Store for Tree {
    fn apply(&self, _: &Changes) -> Result<(), FileError> {
        Err(FileError::io("", io::ErrorKind::ReadOnlyFilesystem.into()))
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        // This closes its input first.
        _ = self.reader.get_mut().map(Child::wait);
    }
}
