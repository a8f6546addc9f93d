//! A temporary folder and the processes that work in it, none of which outlives its owner.
//!
//! A destructor does not run after Ctrl-C or `kill -9`, nor for a static. So the clean-up is left to a small shell
//! process that waits on a pipe, which the kernel closes however this process ends.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result};

/// Takes the process group and the folder. A dying process may write one more file, hence the second try.
const CLEAN_UP: &str = r#"read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }"#;

/// All that a process inherits. A list of what may pass cannot miss a credential or a proxy, as a list of bans could.
const INHERITED: [&str; 3] = ["PATH", "RUST_BACKTRACE", "LLVM_PROFILE_FILE"];

pub(crate) struct Scratch {
    path: PathBuf,
    /// Does nothing but lead the process group, and so reserves its number.
    leader: Child,
    group: i32,
    cleaner: Child,
}

impl Scratch {
    pub(crate) fn new() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("tfkeel-").tempdir().context("could not make a folder")?;
        let leader = shell_on_a_pipe("read -r _").spawn().context("could not start sh")?;
        let group = i32::try_from(leader.id())?;
        let cleaner = shell_on_a_pipe(CLEAN_UP)
            .arg(group.to_string())
            .arg(folder.path())
            .spawn()
            .context("could not start sh")?;
        Ok(Self { path: folder.keep(), leader, group, cleaner })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a file, and the folders above it.
    pub(crate) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.path))
            .and_then(|()| fs::write(&path, content))
            .with_context(|| format!("could not write {}", path.display()))?;
        Ok(path)
    }

    /// A command that sees none of the user's settings or files, and ends with this folder, as do its children.
    pub(crate) fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(INHERITED.into_iter().filter_map(|name| Some((name, env::var_os(name)?))))
            .env("HOME", &self.path)
            .env("TMPDIR", &self.path)
            .current_dir(&self.path)
            .stdin(Stdio::null())
            .process_group(self.group);
        command
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes the pipe first, which is the signal to clean up.
        let _ = self.cleaner.wait();
        let _ = self.leader.wait();
    }
}

/// Its own process group keeps the shell out of reach of Ctrl-C.
fn shell_on_a_pipe(script: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script, "tfkeel-scratch"]).process_group(0);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    shell
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read};

    use super::*;

    #[test]
    fn dropping_ends_grandchildren_and_removes_the_folder() {
        let scratch = Scratch::new().unwrap();
        let file = scratch.write("deep/file", "content").unwrap();
        let mut shell = scratch.command(Path::new("/bin/sh"));
        let mut child =
            shell.args(["-c", "(sleep 60; echo survived) & echo started"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let mut text = String::new();
        output.read_line(&mut text).unwrap();
        child.wait().unwrap();

        drop(scratch);

        output.read_to_string(&mut text).unwrap();
        assert_eq!(text, "started\n");
        assert!(!file.exists());
    }

    #[test]
    fn a_command_inherits_only_the_listed_variables() {
        let scratch = Scratch::new().unwrap();
        let output = scratch.command(Path::new("env")).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let names = text.lines().filter_map(|line| Some(line.split_once('=')?.0));
        let mut others: Vec<_> = names.filter(|name| !INHERITED.contains(name)).collect();
        others.sort_unstable();
        assert_eq!(others, ["HOME", "TMPDIR"]);
        assert!(text.contains(&format!("HOME={}\n", scratch.path().display())));
    }
}
