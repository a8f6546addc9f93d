//! What one command costs, as GNU time reports it for the client and for the provider's processes.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

const GNU_TIME: &str = "/usr/bin/time";

/// A script that runs a program, and logs what each of its processes used.
pub struct Meter {
    pub script: PathBuf,
    log: PathBuf,
}

/// Of the processes that have ended, and their children.
#[derive(Default)]
pub struct Usage {
    pub cpu_seconds: f64,
    /// Of the largest.
    pub megabytes: f64,
}

fn quoted(path: &Path) -> Result<String> {
    Ok(format!("'{}'", path::absolute(path)?.to_string_lossy().replace('\'', r"'\''")))
}

impl Meter {
    /// Writes the script to `script`, and keeps its log beside it.
    pub fn new(program: &Path, script: PathBuf) -> Result<Self> {
        ensure!(Path::new(GNU_TIME).is_file(), "{GNU_TIME} is missing: install GNU time (Debian: time)");
        let log = script.with_extension("log");
        let command = format!("exec {GNU_TIME} -q -a -o {} -f '%U %S %M' {} \"$@\"", quoted(&log)?, quoted(program)?);
        fs::write(&script, format!("#!/bin/sh\n{command}\n"))?;
        fs::set_permissions(&script, fs::Permissions::from_mode(0o755))?;
        fs::write(&log, "")?;
        Ok(Self { script, log })
    }

    /// What was used since this was last asked.
    pub fn take(&self) -> Result<Usage> {
        let mut usage = Usage::default();
        for line in fs::read_to_string(&self.log)?.lines() {
            let numbers: Vec<f64> = line.split(' ').map_while(|number| number.parse().ok()).collect();
            let [user, system, kilobytes] = numbers.try_into().ok().with_context(|| format!("time said {line:?}"))?;
            usage.cpu_seconds += user + system;
            usage.megabytes = usage.megabytes.max(kilobytes / 1024.0);
        }
        fs::write(&self.log, "")?;
        Ok(usage)
    }
}
