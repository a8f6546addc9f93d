//! Reads files as people save them, and changes them so that an interruption leaves the old or the new.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow};

/// The text of a file, with its byte order mark and line ends as they are. `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.with_context(|| format!("could not read {}", path.display()))?,
    };
    let not_utf8 = |_| anyhow!("{} is not UTF-8 (Windows PowerShell writes UTF-16): save it as UTF-8", path.display());
    String::from_utf8(bytes).map(Some).map_err(not_utf8)
}

pub fn without_byte_order_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// Replaces a file's content by one rename. Its permissions stay, and so does a link that leads to it.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let replace = || {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().unwrap_or(Path::new("."));
        // Unlike a temporary file's, the permissions of a new file are the user's usual ones.
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        if let Ok(existing) = fs::metadata(&target) {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(target).map(drop).map_err(io::Error::from)
    };
    replace().with_context(|| format!("could not write {}", path.display()))
}

/// Whether anything has this name, even a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Removes a file, a folder or a link, but never what a link leads to. It need not exist.
pub fn remove(path: &Path) -> Result<()> {
    let removed = match path.symlink_metadata() {
        Ok(found) if found.is_file() => fs::remove_file(path),
        Ok(_) => fs::remove_dir_all(path),
        Err(_) => Ok(()),
    };
    removed.with_context(|| format!("could not remove {}", path.display()))
}

/// Renames, and first makes the folders above `to`.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    let renamed = fs::create_dir_all(to.parent().unwrap_or(to)).and_then(|()| fs::rename(from, to));
    renamed.with_context(|| format!("could not move {} to {}", from.display(), to.display()))
}

/// Copies a file with its permissions, through to the disk.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let copy = || {
        fs::create_dir_all(to.parent().unwrap_or(to))?;
        let (mut source, mut target) = (fs::File::open(from)?, fs::File::create(to)?);
        io::copy(&mut source, &mut target)?;
        target.set_permissions(source.metadata()?.permissions())?;
        target.sync_all()
    };
    copy().with_context(|| format!("could not copy {} to {}", from.display(), to.display()))
}

/// Makes `link` lead to the folder `target`.
pub fn link(target: &Path, link: &Path) -> Result<()> {
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_dir as symlink;

    let linked = fs::create_dir_all(link.parent().unwrap_or(link)).and_then(|()| symlink(target, link));
    linked.with_context(|| format!("could not make the link {}", link.display()))
}

/// Whether two paths lead to one place. Paths that lead nowhere are compared as they are written.
pub fn is_same(one: &Path, other: &Path) -> bool {
    one == other || fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}
