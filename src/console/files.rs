//! Reading and replacing files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::iter;
use std::path::Path;

use crate::error::{Error, Result};
use crate::session::Script;
use crate::text::decode_file;

/// The largest program, import or edge list.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

const MOST_LINKS: usize = 40;

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let too_large =
        || io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than {} MB", MAX_FILE_BYTES >> 20));
    let file = File::open(path).map_err(plain)?;
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    if length > MAX_FILE_BYTES {
        return Err(too_large());
    }
    // A pipe has no length, so the reading is capped too.
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(plain)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// A program that the user named.
pub fn read_script(path: &Path) -> Result<Script> {
    let name = path.display().to_string();
    let bytes = read(path).map_err(|cause| {
        let message = format!("cannot read {name}: {cause}");
        let mut error =
            if cause.kind() == io::ErrorKind::FileTooLarge { Error::limit(message) } else { Error::new(message) };
        error.0.hint = hint_for_missing(&name).filter(|_| cause.kind() == io::ErrorKind::NotFound);
        error
    })?;
    Ok(Script::file(path, decode_file(&name, &bytes)?))
}

fn hint_for_missing(name: &str) -> Option<String> {
    // Notepad adds `.txt` to a name unasked.
    let mut near = [".game", ".txt", ".game.txt"].into_iter().map(|ending| format!("{name}{ending}"));
    if let Some(found) = near.find(|other| Path::new(other).is_file()) {
        return Some(format!("did you mean {found}?"));
    }
    name.contains('(').then(|| format!("to run code, write -e before it: grundy -e '{name}'"))
}

/// Replaces a file whole, or leaves it as it was.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, contents).map_err(plain);
    }
    // A link is followed, so that it stays a link, even where its file is yet to be made.
    let links = iter::successors(Some(path.to_owned()), |link| Some(link.parent()?.join(link.read_link().ok()?)));
    let path = links.take(MOST_LINKS).find(|path| !path.is_symlink());
    let path = path.ok_or_else(|| io::Error::other("its links go round in a circle"))?;
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(io::Error::new(io::ErrorKind::NotFound, format!("there is no folder {}", folder.display())));
    }
    // Created as any file is, since a temporary file's own permissions would hide it from other users.
    let mut draft =
        tempfile::Builder::new().prefix(".grundy").make_in(folder, |draft| File::create_new(draft)).map_err(plain)?;
    let file = draft.as_file_mut();
    if let Some(old) = old {
        file.set_permissions(old.permissions()).map_err(plain)?;
    }
    file.write_all(contents).and_then(|()| file.sync_all()).map_err(plain)?;
    draft.persist(&path).map(drop).map_err(|failure| plain(failure.error))
}

/// Whether `path` leads to the file, pipe or terminal that `device` stands for.
pub fn is_same(path: &Path, device: &str) -> bool {
    #[cfg(unix)]
    if let (Ok(one), Ok(other)) = (fs::metadata(path), fs::metadata(device)) {
        use std::os::unix::fs::MetadataExt;
        return (one.dev(), one.ino()) == (other.dev(), other.ino());
    }
    path == device
}

/// The same error without the system's number for it.
pub fn plain(error: io::Error) -> io::Error {
    let text = error.to_string();
    io::Error::new(error.kind(), text.split(" (os error").next().unwrap_or_default().to_lowercase())
}
