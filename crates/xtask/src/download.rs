//! Downloads the testkit's pinned packages from conda-forge.
//!
//! A package is verified before it is unpacked, and its folder appears by one rename. An interrupted run therefore
//! leaves nothing that looks finished, and a lock makes a second run wait for the first.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use aws_lc_rs::digest;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use rattler_conda_types::{Channel, ChannelConfig};
use tfkeel_testkit::tools::{Package, Tool};

const STALL_TIMEOUT: Duration = Duration::from_secs(120);

/// Downloads those of `tools` that are neither on `PATH` nor downloaded yet.
pub fn missing(tools: &[Tool]) -> Result<()> {
    let absent = tools.iter().filter(|tool| tool.locate().is_err());
    let mut packages = absent.map(|tool| tool.package()).collect::<Result<Vec<_>>>()?;
    packages.sort_by_key(|package| package.file);
    packages.dedup_by_key(|package| package.file);

    let channel = Channel::from_name("conda-forge", &ChannelConfig::default_with_root_dir(PathBuf::new()));
    let bars = MultiProgress::new();
    let get = |package: &Package| {
        let url = format!("{}{}", channel.base_url.as_str(), package.file);
        install(package, &url, &package.folder(), &bars).with_context(|| {
            let names: Vec<_> = package.tools.iter().map(|tool| tool.name()).collect();
            format!("could not get {}; try again, or install {} on PATH", package.file_name(), names.join(" and "))
        })
    };
    thread::scope(|scope| {
        let downloads: Vec<_> = packages.iter().map(|package| scope.spawn(|| get(package))).collect();
        downloads.into_iter().try_for_each(|download| download.join().map_err(|_| anyhow!("a download panicked"))?)
    })
}

fn install(package: &Package, url: &str, folder: &Path, bars: &MultiProgress) -> Result<()> {
    let name = package.file_name();
    let say = |what: &str| bars.suspend(|| eprintln!("{what} {name}"));

    fs::create_dir_all(folder.parent().unwrap_or(folder))?;
    let lock = File::create(folder.with_added_extension("lock"))?;
    if lock.try_lock().is_err() {
        say("Waiting for another run to download");
        lock.lock()?;
    }
    if package.tools.iter().all(|tool| folder.join("bin").join(tool.name()).is_file()) {
        return Ok(());
    }

    let staging = folder.with_added_extension("partial");
    for leftover in [folder, &staging].into_iter().filter(|path| path.exists()) {
        fs::remove_dir_all(leftover)?;
    }
    let (archive, unpacked, kept) = (staging.join(name), staging.join("unpacked"), staging.join("kept"));
    fs::create_dir_all(kept.join("bin"))?;

    say("Downloading");
    let style = ProgressStyle::with_template("{bar:30} {bytes:>10} of {total_bytes:10} {msg}")?;
    let bar = bars.add(ProgressBar::no_length().with_style(style).with_message(name));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let sha256 = runtime.block_on(save(url, &archive, &bar))?;
    bar.finish_and_clear();
    ensure!(sha256 == package.sha256, "its SHA-256 is {sha256}, but {} is pinned", package.sha256);

    say("Unpacking");
    rattler_package_streaming::fs::extract(&archive, &unpacked)?;
    for binary in package.tools.iter().map(|tool| Path::new("bin").join(tool.name())) {
        fs::rename(unpacked.join(&binary), kept.join(&binary)).with_context(|| format!("it lacks {binary:?}"))?;
    }
    fs::rename(&kept, folder)?;
    Ok(fs::remove_dir_all(&staging)?)
}

/// Returns the SHA-256 of what was saved.
async fn save(url: &str, path: &Path, bar: &ProgressBar) -> Result<String> {
    let client = reqwest::Client::builder().user_agent("tfkeel-xtask").read_timeout(STALL_TIMEOUT).build()?;
    let mut response = client.get(url).send().await?.error_for_status()?;
    bar.set_length(response.content_length().unwrap_or_default());
    let mut file = File::create(path)?;
    let mut hash = digest::Context::new(&digest::SHA256);
    while let Some(chunk) = response.chunk().await? {
        file.write_all(&chunk)?;
        hash.update(&chunk);
        bar.inc(chunk.len() as u64);
    }
    Ok(hexadecimal(hash.finish()))
}

pub fn hexadecimal(hash: digest::Digest) -> String {
    hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;

    use indicatif::ProgressDrawTarget;
    use rattler_conda_types::compression_level::CompressionLevel;
    use rattler_package_streaming::write::write_tar_bz2_package;

    use super::*;

    /// A package with an `etcd` in it, and its archive.
    fn package() -> (Package, Vec<u8>) {
        let source = tempfile::tempdir().unwrap();
        let binary = source.path().join("bin/etcd");
        fs::create_dir(source.path().join("bin")).unwrap();
        fs::write(&binary, "a binary").unwrap();
        let mut archive = Vec::new();
        write_tar_bz2_package(&mut archive, source.path(), &[binary], CompressionLevel::Lowest, None, None).unwrap();
        let sha256 = hexadecimal(digest::digest(&digest::SHA256, &archive)).leak();
        (Package { platform: ("", ""), file: "any/etcd-1-0.tar.bz2", sha256, tools: &[Tool::Etcd] }, archive)
    }

    /// Returns a URL that works only once.
    fn serve_once(body: Vec<u8>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(stream, "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
        });
        url
    }

    fn quietly_install(package: &Package, url: &str, folder: &Path) -> Result<()> {
        install(package, url, folder, &MultiProgress::with_draw_target(ProgressDrawTarget::hidden()))
    }

    #[test]
    fn other_bytes_are_refused_and_the_next_run_recovers() {
        let (package, archive) = package();
        let target = tempfile::tempdir().unwrap();
        let folder = target.path().join("etcd");

        let error = quietly_install(&package, &serve_once(b"other".to_vec()), &folder).unwrap_err();
        assert!(error.to_string().contains(package.sha256), "{error}");
        assert!(!folder.exists());

        quietly_install(&package, &serve_once(archive), &folder).unwrap();
        assert_eq!(fs::read_to_string(folder.join("bin/etcd")).unwrap(), "a binary");
    }

    #[test]
    fn runs_at_the_same_time_share_one_download() {
        let (package, archive) = package();
        let target = tempfile::tempdir().unwrap();
        let (url, folder) = (serve_once(archive), target.path().join("etcd"));
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| quietly_install(&package, &url, &folder).unwrap());
            }
        });
        assert!(folder.join("bin/etcd").is_file());
    }
}
